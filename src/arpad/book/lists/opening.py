"""The standings of the list that a book opens with."""

from collections.abc import Iterator, Mapping

from arpad.book.lists.stored_cards import StoredStanding
from arpad.book.storage.store import Store
from arpad.fide import k_factor
from arpad.model import Month, Player, RatingType
from arpad.rating.standing import GivenFigures, ListRules, Standing, derived_k


def rows(
    store: Store, rules: ListRules, settings: Mapping[int, GivenFigures]
) -> Iterator[tuple[int, StoredStanding]]:
    """The opening list of one type. Of merged players, the one kept supplies the figures."""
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
        k = rules.rules.supplied(k, edition)
        listed = Player("", rating, None, k, born, total, peak)
        total = k_factor.games_behind(listed, month.year, edition)
        # By position: keywords would slow a list of a million players.
        standing = rules.rated(
            Standing(month, until, None, rating, k, games, total, peak, born), setting
        )
        factor = None
        if standing.rating:
            known = Player("", standing.rating, k=k, born=born, games=total, peak=peak, title=title)
            factor = k_factor.starting(known, month.year, edition)
        yield person, StoredStanding(rules.with_k(standing, factor, setting), None)
    for person, setting in unset.items():
        standing = rules.rated(unlisted(store, person, month), setting)
        factor = derived_k(standing, month.year, edition) if standing.rating else None
        yield person, StoredStanding(rules.with_k(standing, factor, setting), None)


def _supplier(store: Store, person: int, kind: RatingType) -> int | None:
    sql = "SELECT 1 FROM opening WHERE player = ? AND type = ?"
    return next((each for each in store.aliases(person) if store.value(sql, each, kind)), None)


def unlisted(store: Store, number: int, month: Month) -> Standing:
    born = store.value("SELECT born FROM player WHERE number = ? AND born_given", number)
    return Standing(month, born=born)
