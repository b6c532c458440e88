"""A book's rankings as files in FIDE's list layouts."""

from collections.abc import Iterator, Sequence

from arpad.formats import fide_list_writer
from arpad.formats.fide_list_writer import ListLine, written_id
from arpad.model.messages import Command, Setting, warning
from arpad.model.values import count
from arpad.rating.rankings import Ranking


def _lines(lists: Sequence[Ranking]) -> Iterator[ListLine]:
    by_number = [{entry.number: entry for entry in ranking.players} for ranking in lists]
    everyone = {number: entry for found in reversed(by_number) for number, entry in found.items()}
    for number, player in everyone.items():
        entries = [found.get(number) for found in by_number]
        # One flag serves all lists, and is that of the first on which the player is rated.
        active = next((entry.active for entry in entries if entry and entry.rating), True)
        yield ListLine(
            id=player.id,
            name=player.name,
            federation=player.federation,
            sex=player.sex,
            title=player.title,
            women_title=player.women_title,
            born=player.born,
            inactive=not active,
            figures=[(e.rating, e.games, e.k) if e and e.rating else None for e in entries],
        )


def to_txt(lists: Sequence[Ranking]) -> str:
    month = lists[0].month
    assert month is not None
    return fide_list_writer.to_txt(_lines(lists), month, combined=len(lists) > 1)


def to_xml(lists: Sequence[Ranking]) -> str:
    return fide_list_writer.to_xml(_lines(lists))


def notes(lists: Sequence[Ranking]) -> list[str]:
    unnumbered = {e.number for ranking in lists for e in ranking.players if not written_id(e.id)}
    if not unnumbered:
        return []
    return [
        warning(
            "No id is written for {} without a numeric id, and a pairing program may need it. "
            "To give a player one, run {}",
            count(len(unnumbered), "player"),
            Command("Book.edit", ("NAME", Setting("id", "NUMBER"))),
        )
    ]
