"""The list that a book opens with."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from arpad.book.cards import Row
from arpad.book.standing import ListRules, Setting, Standing, derived_k, games_behind
from arpad.book.store import Store
from arpad.fide import k_factor
from arpad.fide.k_factor import KFactor
from arpad.formats.pairings import shared_id
from arpad.formats.rating_list import Listed
from arpad.model import Month, Place, Player, RatingType

_BATCH = 20_000


def enter(
    store: Store, source: str, entries: Iterable[Listed], unnamed: RatingType, vouched: bool
) -> int:
    """Store the players and figures of a list, and return how many players there were."""
    numbered = enumerate(entries, 1)
    lines: list[int | None] = [None]
    while batch := list(islice(numbered, _BATCH)):
        players, figures = [], []
        for number, listed in batch:
            p = listed.player
            lines.append(listed.line)
            details = p.name, p.id, p.title, listed.women_title, p.federation, p.sex, p.born
            players.append((number, *details, int(bool(p.born)), 1, int(vouched)))
            # A table has one column of games and one of peaks, which go with its first type.
            history = p.games, p.peak
            for kind in (unnamed, *(kind for kind in listed.standings if kind is not unnamed)):
                if (found := listed.standing(kind, unnamed)) and found.rating:
                    figures.append(
                        (number, str(kind), *found, *history, p.title, int(listed.active))
                    )
                history = None, None
        columns = "number, name, id, title, women_title, federation, sex, born, born_given, member, vouched"
        store.insert(f"player ({columns})", players, 11)
        store.insert("opening", figures, 9)
    if (
        id := store.value("SELECT id FROM player WHERE id NOTNULL GROUP BY id HAVING count(*) > 1")
    ) is not None:
        bearers = store.db.execute("SELECT number, name FROM player WHERE id = ? LIMIT 2", [id])
        (one, here), (other, there) = (
            (Player(name, id=id), Place(source, lines[n])) for n, name in bearers
        )
        raise shared_id(other, there, one, here)
    return len(lines) - 1


def rows(
    store: Store, rules: ListRules, settings: Mapping[int, Setting]
) -> Iterator[tuple[int, Row]]:
    """The opening list of one type. Of merged players, the one who was kept supplies the figures."""
    month, edition, unset = rules.month, rules.edition, dict(settings)
    facts = store.db.execute(
        """SELECT player, rating, k, games, total_games, peak, opening.title, active,
            CASE WHEN born_given THEN born END
        FROM opening JOIN player ON number = player WHERE type = ? ORDER BY player""",
        [rules.kind],
    )
    aliased = {store.person(number) for number in store.merged}
    suppliers = {number: _supplier(store, number, rules.kind) for number in aliased}
    for number, rating, k, games, total, peak, title, active, born in store.progress(
        facts, f"Opening the {rules.kind} list", "players"
    ):
        if (person := store.person(number)) in aliased:
            if suppliers[person] != number:
                continue
            born = unlisted(store, person, month).born
        setting = unset.pop(person, None)
        until = rules.active_until if active else month.plus(-1)
        total = games_behind(total, k, born, rules)
        standing = rules.rated(
            Standing(month, until, None, rating, k, games, total, peak, born), setting
        )
        factor = None
        if standing.rating:
            known = Player("", standing.rating, born=born, games=total, peak=peak, title=title)
            factor = KFactor(k, "") if k else k_factor.derive(known, month.year, edition)
        yield person, Row(rules.with_k(standing, factor, setting), None)
    for person, setting in unset.items():
        standing = rules.rated(unlisted(store, person, month), setting)
        factor = derived_k(standing, month.year, edition) if standing.rating else None
        yield person, Row(rules.with_k(standing, factor, setting), None)


def _supplier(store: Store, person: int, kind: RatingType) -> int | None:
    sql = "SELECT 1 FROM opening WHERE player = ? AND type = ?"
    return next((each for each in store.aliases(person) if store.value(sql, each, kind)), None)


def unlisted(store: Store, number: int, month: Month) -> Standing:
    born = store.value("SELECT born FROM player WHERE number = ? AND born_given", number)
    return Standing(month, born=born)
