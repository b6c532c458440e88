"""A ranking as a table and as plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arpad.fide.ranking import TEAM_SIZE, Category, RankedFederation, RankedPlayer
from arpad.model import RatingType
from arpad.model.messages import Command, Message
from arpad.output.records import Record, number
from arpad.output.text import figure, marked, paragraph, table

if TYPE_CHECKING:
    from arpad.output.record_types import FederationRecord, RankedPlayerRecord
    from arpad.rating.rankings import Ranking


def heading(ranking: Ranking) -> str:
    title = f"{ranking.type.capitalize()} list" + (f" of {ranking.month}" if ranking.month else "")
    label = "with pending games" if ranking.label == "live" else ranking.label
    if ranking.label == "current":
        title, label = (
            "Current ratings",
            "" if ranking.type is RatingType.STANDARD else ranking.type,
        )
    return paragraph(", ".join(filter(None, (title, *category_words(ranking.category), label))))


def category_words(category: Category) -> list[str]:
    who = {(True, True): "girls", (True, False): "women", (False, True): "juniors"}
    return list(filter(None, (who.get((category.women, category.juniors)), category.federation)))


def text(ranking: Ranking) -> str:
    if ranking.federations is not None:
        blocks = federations_table(ranking.federations, ranking.compared)
    else:
        blocks = _players(ranking.players, ranking.compared)
    return "\n\n".join([heading(ranking), *blocks])


def signed(change: int | None) -> str:
    return f"{change:+}" if change else ""


def _players(players: tuple[RankedPlayer, ...], compared: bool) -> list[str]:
    if not players:
        return []

    def status(entry: RankedPlayer) -> str:
        if entry.status != "member":
            return entry.status
        if entry.rank or not entry.rating:
            return str(entry.rank or "")
        return "prov." if entry.active else "inact."

    def change(entry: RankedPlayer) -> str:
        return "new" if entry.rating and not entry.previous_rating else signed(entry.change)

    columns = {
        ("Rank", ">"): [status(e) for e in players],
        ("Move", ">"): [signed(e.rank_change) for e in players],
        ("Player", "<"): [e.name or f"(id {e.id})" for e in players],
        ("Title", "<"): [e.title or "" for e in players],
        ("Fed", "<"): [e.federation or "" for e in players],
        ("Born", ">"): [str(e.born or "") for e in players],
        ("Rating ", ">"): [marked(e.rating or "none", e.rating_assumed) for e in players],
        ("Change", ">"): [change(e) if compared else "" for e in players],
        ("K ", ">"): [marked(e.k or "", e.k_assumed) for e in players],
        ("Games", ">"): [str(e.games) for e in players],
    }
    blocks = [filled_columns(columns)]
    if any(entry.k_assumed or entry.rating_assumed for entry in players):
        why = Command("Book.player", ("NAME",))
        blocks.append(paragraph(Message("A figure marked * is assumed. To see why, run {}.", why)))
    return blocks


def filled_columns(columns: dict[tuple[str, str], list[str]]) -> str:
    """A table of the columns that hold anything. Each is known by its title and its alignment."""
    columns = {key: cells for key, cells in columns.items() if any(cells)}
    header = [title for title, _ in columns]
    rows = list(zip(*columns.values(), strict=True))
    return table(header, rows, "".join(side for _, side in columns), header.index("Player"))


def federations_table(federations: tuple[RankedFederation, ...], compared: bool) -> list[str]:
    def movement(each: RankedFederation) -> list[str]:
        if not compared:
            return []
        if each.previous_average is None or each.previous_rank is None:
            return ["new", ""]
        change = each.average - each.previous_average
        return [
            figure(change, 1, sign=True) if change else "",
            signed(each.previous_rank - each.rank),
        ]

    rows = [
        [
            str(f.rank),
            f.federation,
            marked(figure(f.average, 1), f.players < TEAM_SIZE),
            str(f.players),
            *movement(f),
        ]
        for f in federations
    ]
    header = [
        "Rank",
        "Federation",
        "Average ",
        "Players",
        *(["Change", "Move"] if compared else []),
    ]
    blocks = [table(header, rows, "><>>>>", name=1)]
    if any(each.players < TEAM_SIZE for each in federations):
        blocks.append(f"An average marked * rests on fewer than {TEAM_SIZE} active players.")
    return blocks


def player_record(entry: RankedPlayer) -> RankedPlayerRecord:
    return {
        "rank": entry.rank,
        "name": entry.name,
        "rating": entry.rating,
        "k": entry.k,
        "games": entry.games,
        "active": entry.active,
        "id": entry.id,
        "title": entry.title,
        "federation": entry.federation,
        "sex": entry.sex,
        "born": entry.born,
        "previous_rating": entry.previous_rating,
        "change": entry.change,
        "previous_rank": entry.previous_rank,
        "total_games": entry.total_games,
        "peak": entry.peak,
        "provisional": entry.provisional,
        "status": entry.status,
        "rating_assumed": entry.rating_assumed,
        "k_assumed": entry.k_assumed,
        "number": entry.number,
        "fide_id": entry.id if isinstance(entry.id, int) else None,
    }


def federation_record(each: RankedFederation) -> FederationRecord:
    return {
        "rank": each.rank,
        "federation": each.federation,
        "average": float(each.average),
        "players": each.players,
        "previous_average": number(each.previous_average),
        "previous_rank": each.previous_rank,
    }


def record(ranking: Ranking) -> Record:
    rows: Record
    if ranking.federations is not None:
        rows = {"federations": list(map(federation_record, ranking.federations))}
    else:
        rows = {"players": list(map(player_record, ranking.players))}
    month = ranking.month and str(ranking.month)
    return {"month": month, "type": ranking.type, **rows, "notes": list(ranking.notes)}


def sheets(ranking: Ranking) -> dict[str, list[Record]]:
    if ranking.federations is not None:
        return {"Federations": [dict(federation_record(each)) for each in ranking.federations]}
    rows = [dict(player_record(entry)) for entry in ranking.players]
    for row in rows:
        del row["fide_id"]  # In a sheet it would only repeat the column of ids.
    return {"Players": rows}
