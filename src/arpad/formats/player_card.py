"""A player's card on chess-results.com: the player's details, then a row for each round."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from arpad.formats import columns, fields, title_rows
from arpad.formats.crosstable import result_in, unknown_result
from arpad.formats.pairings import PlayerRow, reconcile
from arpad.formats.sheets import Sheet, SheetRow, require_values
from arpad.model import Cell, Colour, InputError, Place, Player, Status, Tournament, values
from arpad.model.errors import Faults

_OWN = "name", "fide_id", "rating", "born", "federation", "title", "sex", "k"
_OPPONENTS = "name", "fide_id", "rating", "federation", "title", "sex"
"""Not K: that column has the K of the card's player."""
_RESULT = re.compile(r"(?:([wsb]) ?|(-) ?(?=.))?([1=0+-]?|[10] ?k)")
_FORFEITS = {"1k": "+", "0k": "-"}
_OPPOSITES = {"1": "0", "=": "=", "0": "1", "+": "-", "-": "+", "": ""}
_COLOURS = {
    "w": (Colour.WHITE, Colour.BLACK),
    "s": (Colour.BLACK, Colour.WHITE),
    "b": (Colour.BLACK, Colour.WHITE),
}


def read_card(sheet: Sheet, notes: Sequence[str], faults: Faults) -> Tournament:
    starts = [at for at, row in enumerate(sheet.titles) if _field_of(row) == "name"]
    if not starts:
        raise InputError(
            "these are one player's games, but the file does not say whose",
            "Copy the block 'Player info' too, from its row 'Name' on",
            sheet.header.place,
        )
    event = title_rows.event_above(sheet._replace(titles=sheet.titles[: starts[0]]))
    rounds = list(_rounds(sheet, faults))
    if not rounds:
        raise InputError("the card has no games", "Save it after round 1", sheet.header.place)
    require_values((row for _, row in rounds), sheet.layout.fields.values())
    notes = [*notes, *event.notes]
    owner = _owner(sheet, sheet.titles[starts[0] :], notes)
    lines = _as_cross_table(sheet, owner, rounds, faults)
    players, games, remarks, _ = reconcile(lines, faults)
    return replace(
        event,
        players=players,
        games=games,
        cards_of=players[:1],
        notes=(*notes, *remarks),
    )


def _field_of(row: SheetRow) -> str | None:
    """What a row of the player's details gives."""
    label, _, value = title_rows.text_of(row).partition(" : ")
    if not value:
        return None
    if re.fullmatch(r"(?i)(?:rating|elo) interna\w+", label):
        return "fide_rating"
    return "number" if label.lower() == "starting rank" else columns.player_field(label)


def _owner(sheet: Sheet, block: Sequence[SheetRow], notes: list[str]) -> Player:
    said = {_field_of(row): title_rows.text_of(row).partition(" : ")[2] for row in block[::-1]}
    cells, place = {field: said[field] for field in _OWN if field in said}, block[0].place
    if "fide_rating" in said:
        cells["rating"] = said["fide_rating"]
        if said.get("rating", cells["rating"]) != cells["rating"] and not sheet.layout.fide_ratings:
            sign = f"The card's rating, {said['rating']}, is not the international one"
            notes.append(title_rows.not_fides(sign))
    # Only the rated games have a K beside them.
    column = sheet.layout.fields.get("k")
    k = next(filter(None, (fields.k(row.cell(column), row.place) for row in sheet.rows)), None)
    player = fields.player(cells, place)
    return replace(player, k=player.k or k, number=values.whole_number(said.get("number")))


def _rounds(sheet: Sheet, faults: Faults) -> Iterator[tuple[int, SheetRow]]:
    seen = set()
    for row in sheet.rows:
        text = row.cell(sheet.layout.fields["round"])
        if not row.cell(sheet.layout.fields["name"]):
            continue
        if (round := fields.round_number(text)) and round not in seen:
            seen.add(round)
            yield round, row
        else:
            cause = f"round {round} stands twice" if round else f"{values.quote(text)} is no round"
            faults.add(InputError(cause, "Give each card a file of its own", row.place))


def _as_cross_table(
    sheet: Sheet, owner: Player, rounds: Sequence[tuple[int, SheetRow]], faults: Faults
) -> list[PlayerRow]:
    """The player's line, and then a line for each opponent with the other side of their games."""
    at = sheet.layout.fields
    stated = [values.whole_number(row.cell(at.get("rank"))) for _, row in rounds]
    taken = {owner.number, *stated}
    spare = (number for number in count(1) if number not in taken)
    me, own = owner.number or next(spare), dict[tuple[int, int], Cell]()
    opponents: dict[tuple[Player, int | None], tuple[int, dict[tuple[int, int], Cell], Place]] = {}
    for (round, row), start_number in zip(rounds, stated, strict=True):
        alone = row.cell(at.get("rank")).startswith("-") or (
            fields.absence(row.cell(at["name"]), False) is Status.BYE
        )
        match = _RESULT.fullmatch(result_in(row, at["result"]))
        # A dash in place of the colour marks a round that was not played.
        if not match or (match[2] and match[3] in ("1", "=", "0") and not alone):
            faults.add(unknown_result(row.cell(at["result"]), row, "w 1, s ½ or 1K"))
            continue
        result = _FORFEITS.get(match[3].replace(" ", ""), match[3])
        if alone:
            own[round, 0] = Cell(None, None, result)
            continue
        with faults.caught():
            player = fields.player({f: row.cell(at[f]) for f in _OPPONENTS if f in at}, row.place)
            if (player, start_number) not in opponents:
                opponents[player, start_number] = start_number or next(spare), {}, row.place
            number, cells, _ = opponents[player, start_number]
            mine, theirs = _COLOURS.get(match[1], (None, None))
            own[round, 0] = Cell(number, mine, result)
            cells[round, 0] = Cell(me, theirs, _OPPOSITES[result])
    return [
        PlayerRow(replace(owner, number=me), own, sheet.header.place),
        *(
            PlayerRow(replace(player, number=number), cells, place)
            for (player, _), (number, cells, place) in opponents.items()
        ),
    ]
