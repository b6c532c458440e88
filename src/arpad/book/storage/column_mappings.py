"""What the officer has said about tables' columns, kept for the next table like them."""

from arpad.book.storage.store import Store
from arpad.formats.column_map import ColumnMap

_MOST_TRIED = 50


def remember(store: Store, mapping: ColumnMap | None) -> None:
    if mapping:
        store.insert("column_mapping", [(store.next_entry, str(mapping))], 2)


def remembered(store: Store) -> tuple[str, ...]:
    """The newest first."""
    sql = "SELECT columns FROM column_mapping GROUP BY columns ORDER BY max(entry) DESC LIMIT ?"
    return tuple(store.column(sql, _MOST_TRIED))
