"""What the officer has said about tables' columns, kept for the next table like them."""

from arpad.book.storage.store import Store
from arpad.formats.column_map import WHOSE, ColumnMap

_MOST_TRIED = 50


def remember(store: Store, mapping: ColumnMap | None) -> None:
    """Whose log a table is holds for that one file, and is not kept."""
    if lasting := tuple(
        each for each in (mapping.entries if mapping else ()) if each.role != WHOSE
    ):
        store.insert("column_mapping", [(store.next_entry, str(ColumnMap(lasting)))], 2)


def remembered(store: Store) -> tuple[ColumnMap, ...]:
    """The newest first."""
    sql = "SELECT columns FROM column_mapping GROUP BY columns ORDER BY max(entry) DESC LIMIT ?"
    return tuple(map(ColumnMap.parse, store.column(sql, _MOST_TRIED)))
