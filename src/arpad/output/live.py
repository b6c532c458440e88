"""A live ranking as a table and as plain data."""

from dataclasses import replace

from arpad.fide.ranking import RankedPlayer
from arpad.model import Status
from arpad.model.messages import Command, Setting, by_importance, without_advice
from arpad.model.values import count
from arpad.output import rankings, rated_period
from arpad.output.records import Record
from arpad.output.text import marked, paragraph
from arpad.rating.live import LiveRanking
from arpad.rating.pending import LiveEvent


def text(ranking: LiveRanking) -> str:
    events = (paragraph(event_line(each), "  ", "    ") for each in ranking.events)
    blocks = ["\n".join([paragraph(heading(ranking)), *events])]
    if ranking.federations is not None:
        blocks += rankings.federations_table(ranking.federations, compared=True)
    elif ranking.players:
        blocks.append(_players(ranking.players))
    else:
        blocks.append("Nobody is shown.")
    if any(map(is_assumed, ranking.players)):
        blocks.append("A figure marked * rests on an assumption. The notes say which.")
    return "\n\n".join(blocks)


def heading(ranking: LiveRanking) -> str:
    title = ", ".join([f"Live {ranking.type} ratings", *rankings.category_words(ranking.category)])
    return f"{title}, since the list of {ranking.month}" if ranking.month else title


def event_line(event: LiveEvent) -> str:
    held = f"{'assumed to be ' * event.assumed}on the list already"
    if not event.on_the_list:
        return f"{event.name}: {count(event.games, 'game')}" + (
            ", assumed not to be on the list" * event.assumed
        )
    if not event.games:
        return f"{event.name}: {held}"
    return f"{event.name}: {count(event.games, 'game')}, and {event.on_the_list:,} {held}"


def is_assumed(entry: RankedPlayer) -> bool:
    return entry.rating_assumed or entry.k_assumed


def _players(players: tuple[RankedPlayer, ...]) -> str:
    def change(entry: RankedPlayer) -> str:
        if not entry.previous_rating:
            return "new"
        return rankings.signed(entry.change) or "0" * bool(entry.games)

    columns = {
        ("Rank", ">"): [str(e.rank or "inact.") for e in players],
        ("Move", ">"): [rankings.signed(e.rank_change) for e in players],
        ("Player", "<"): [e.name or f"(id {e.id})" for e in players],
        ("Title", "<"): [e.title or "" for e in players],
        ("Fed", "<"): [e.federation or "" for e in players],
        ("Published", ">"): [str(e.previous_rating or "none") for e in players],
        ("Games", ">"): [str(e.games or "") for e in players],
        ("Change", ">"): list(map(change, players)),
        ("Live ", ">"): [marked(e.rating, is_assumed(e)) for e in players],
    }
    return rankings.filled_columns(columns)


def notes(ranking: LiveRanking) -> tuple[str, ...]:
    """With those on the games and the players, less the advice that only `rate` can take."""

    def can_use(part: Setting | Command) -> bool:
        return part.name not in (
            "player",
            "match_games",
            "fast_classic",
            "approved_format",
            "month",
        )

    found = list(ranking.notes)
    if period := ranking.period:
        # Here an unfinished game is no fault of the file's.
        others = tuple(
            each for each in period.left_out if each.game.status is not Status.UNFINISHED
        )
        if unfinished := len(period.left_out) - len(others):
            found.append(f"Not finished, and so not counted yet: {count(unfinished, 'game')}")
        found += rated_period.notes(replace(period, left_out=others))
        found += rated_period.first_rating_assumption(period)
    return by_importance(without_advice(note, can_use) for note in found)


def record(ranking: LiveRanking) -> Record:
    events = [each._asdict() for each in ranking.events]
    return rankings.record(ranking) | {"events": events, "notes": list(notes(ranking))}
