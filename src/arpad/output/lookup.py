"""The players that a search found, as text and as plain data."""

from arpad.model import RatingType
from arpad.model.values import quote
from arpad.output.records import Record
from arpad.output.text import marked, paragraph, table
from arpad.rating.lookup import FoundPlayer, FoundRating, Lookup


def text(found: Lookup) -> str:
    months = dict.fromkeys(str(month) for month in found.months.values() if month)
    lists = "the list" if len(found.months) == 1 else "the lists"
    where = f"{lists} of {' and '.join(months)}" if months else lists
    if not found.players:
        return paragraph(f"Nobody on {where} fits {quote(found.text)}.")
    if len(found.players) == 1:
        return _one(found.players[0], where)
    kinds = [kind for kind in RatingType if any(kind in each.ratings for each in found.players)]
    rows = [
        [
            each.player.name,
            *(str(detail or "") for detail in _details(each)),
            *(_rating(each.ratings.get(kind)) for kind in kinds),
        ]
        for each in found.players
    ]
    header = ["Player", "Id", "Title", "Fed", "Born", *(f"{k.capitalize()} " for k in kinds)]
    legend = f"The ratings are from {where}. For a player's K and ranks, look up their id."
    if not all(rating.active for each in found.players for rating in each.ratings.values()):
        legend += " A rating marked i is inactive."
    return f"{table(header, rows, '<><<>' + '>' * len(kinds))}\n\n{paragraph(legend)}"


def _details(found: FoundPlayer) -> tuple[object, ...]:
    player = found.player
    return player.id, player.title, player.federation, player.born


def _rating(figures: FoundRating | None) -> str:
    if figures is None:
        return ""
    return marked(figures.rating, False) if figures.active else f"{figures.rating}i"


def _one(found: FoundPlayer, where: str) -> str:
    player, ratings = found.player, found.ratings
    id = player.id and f"{'FIDE id' if player.fide_id else 'id'} {player.id}"
    facts = player.title, player.federation, player.born and f"born {player.born}", id
    about = ", ".join(str(each) for each in facts if each)
    heading = paragraph(f"{player.name} ({about})" if about else player.name)
    if not ratings:
        return f"{heading}\n\n{paragraph(f'The player has no rating on {where}.')}"

    def place(rank: int | None) -> str:
        return f"{rank:,}" if rank else ""

    columns = {
        "List": [kind.capitalize() for kind in ratings],
        "Rating": [str(each.rating) for each in ratings.values()],
        "K": [str(each.k or "") for each in ratings.values()],
        "Rank": [place(each.rank) or "inactive" for each in ratings.values()],
        f"In {player.federation}": [place(each.federation_rank) for each in ratings.values()],
        "Among women": [place(each.women_rank) for each in ratings.values()],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    rows = table([*columns], list(zip(*columns.values(), strict=True)), "<" + ">" * 5)
    legend = f"The figures are from {where}. The ranks are among active players."
    return f"{heading}\n\n{rows}\n\n{paragraph(legend)}"


def player_record(found: FoundPlayer) -> Record:
    player = found.player
    row: Record = {
        "name": player.name,
        "fide_id": player.fide_id,
        "id": player.id,
        "title": player.title,
        "federation": player.federation,
        "sex": player.sex,
        "born": player.born,
    }
    for position, name in enumerate(FoundRating._fields):
        for kind in RatingType:
            figures = found.ratings.get(kind)
            row[f"{kind}_{name}" if position else kind.value] = figures and figures[position]
    return row


def record(found: Lookup) -> Record:
    return {
        "months": {kind.value: month and str(month) for kind, month in found.months.items()},
        "players": list(map(player_record, found.players)),
        "notes": list(found.notes),
    }
