"""What a player needs, and a performance, as text and as plain data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from arpad.fide.editions import PERFORMANCE_ARTICLES
from arpad.fide.norms.facts import Verdict
from arpad.model import Month
from arpad.model.messages import Message, by_importance, sentence
from arpad.model.values import count
from arpad.output import timeline
from arpad.output.records import Record, Row, list_record, next_game, number
from arpad.output.text import figure, paragraph, table
from arpad.output.working import missing
from arpad.tournament.need import Need, ScoreOutcome
from arpad.tournament.performance import Performance

if TYPE_CHECKING:
    from arpad.output.record_types import PerformanceRecord


def performance_text(result: Performance) -> str:
    return "\n".join(paragraph(line, "", "  ") for line in performance_lines(result))


def performance_lines(result: Performance) -> list[str]:
    games, ptp = count(len(result.opponents), "game"), result.ptp
    left_out = count(result.unrated, "game")
    why = (
        f"the lowest rating that is expected to score {result.score}: it expects "
        f"{result.expected(ptp)}, and {ptp - 1} expects {result.expected(ptp - 1)}"
    )
    if not result.score:
        why = f"which for a score of 0 is {min(result.opponents) - ptp} under the lowest opponent"
    return [
        f"Average opponent: {result.average_opponent}, over {games} "
        f"({PERFORMANCE_ARTICLES['average']})",
        f"TPR: {result.tpr}. A score of {result.score} is {result.percent}%, which is worth "
        f"{result.difference:+} on the average ({PERFORMANCE_ARTICLES['tpr']})",
        f"PTP: {ptp}, {why} ({PERFORMANCE_ARTICLES['ptp']})",
        *[f"This leaves out {left_out} against unrated opponents"] * bool(result.unrated),
    ]


def performance_record(result: Performance) -> PerformanceRecord:
    return {
        "average_opponent": result.average_opponent,
        "tpr": result.tpr,
        "ptp": result.ptp,
        "games": len(result.opponents),
        "score": float(result.score),
        "left_out": result.unrated,
    }


def _change(change: Decimal | None) -> str:
    return "" if change is None else figure(change, sign=True)


def _month(need: Need) -> Month | None:
    return need.lists[-1].month if need.lists else None


def _as_junior(need: Need) -> list[str]:
    junior = need.as_junior
    return [timeline.for_a_junior(junior.lists, answer(junior))] if junior else []


def answer(need: Need) -> str:
    month = None if need.deciding.norm else _month(need)
    goal = f"{need.goal} on the list of {month.in_words}" if month else need.goal
    games, last = count(len(need.remaining), "game"), need.steps[-1]
    if need.needed is None:
        lacking = (
            [c for c in last.norm.conditions if c.verdict is Verdict.MISSED] if last.norm else []
        )
        best = (
            f"gives {last.new_rating}"
            if last.new_rating
            else f"leaves the player unrated ({missing(need.best)})"
        )
        best = (
            f"misses these conditions: {'; '.join(c.label for c in lacking)}" if lacking else best
        )
        return f"Out of reach: to {goal}, even winning the {games} to play {best}."
    norm = need.deciding.norm
    caveat = ", if the conditions marked unknown are met" if norm and not norm.achieved else ""
    if not need.needed:
        return f"Any score in the {games} to play is enough to {goal}{caveat}."
    score = f"{need.needed} from"
    if len(need.remaining) == 1:
        score = "a win in" if need.needed == 1 else "a draw in"
    return f"To {goal}: {score} the {games} to play{caveat}."


def _outcome(step: ScoreOutcome) -> list[str]:
    enough = "enough" if step.enough else "in some orders" if step.may_do else ""
    if step.norm:
        return [str(step.norm.performance), str(len(step.norm.games)), enough]
    return [_change(step.change), str(step.new_rating or "unrated"), enough]


def _blocks(need: Need) -> Iterator[str]:
    so_far, card = need.so_far, need.card
    k = card.k and Message(
        ", K {} ({}{})", card.k.value, "assumed: " * card.k.assumed, card.k.reason
    )
    change = f", {_change(so_far.change)}" if so_far.games and so_far.rating else ""
    opponents = ", ".join(str(each.rating or "unrated") for each in need.remaining)
    lines = (
        *([f"{need.player.name}, {need.type} rating"] if need.player else []),
        so_far.edition.name,
        Message("Rating {}{}", so_far.rating or "none", k or ""),
        f"So far: {so_far.score} from {count(so_far.games, 'rated game')}{change}",
        *[timeline.outcomes(need.lists)] * bool(_month(need)),
        f"To play{f' in {card.event}' * bool(card.event)}: {opponents}",
        *map(sentence, need.assumed),
    )
    yield "\n".join(paragraph(line, "", "  ") for line in lines)
    shown = need.deciding
    header = ["Performance", "Games"] if shown.norm else ["Total change", "Rating"]
    rows = [[figure(step.score, 1), *_outcome(step)] for step in need.steps]
    yield table(["Score", *header, ""], rows, ">>><")
    if shown.norm:
        from arpad.output.norms import conditions_table

        yield f"With {shown.score}:\n\n{conditions_table(shown.norm)}"
    rows = [
        [each.result.name.lower(), _change(each.change), str(each.new_rating or "unrated")]
        for each in need.next_game
    ]
    yield table(
        [f"Next, against {need.next_opponent.rating or 'unrated'}", "Change", "Rating then"],
        rows,
        "<>>",
    )
    yield paragraph(f"{'This is for an adult. ' * bool(need.as_junior)}{answer(need)}")
    yield from map(paragraph, _as_junior(need))


def text(need: Need) -> str:
    return "\n\n".join(_blocks(need))


def _steps(need: Need) -> list[Record]:
    return [
        {
            "score": number(step.score),
            "enough": step.enough,
            "in_some_orders": step.may_do,
            "change": number(step.change),
            "new_rating": step.new_rating,
            "performance": step.norm and step.norm.performance,
            "norm": step.norm and step.norm.verdict,
        }
        for step in need.steps
    ]


def record(need: Need) -> Record:
    norm, month = need.deciding.norm, _month(need)
    open = [c for c in norm.conditions if c.verdict is not Verdict.MET] if norm else []
    return {
        "goal": need.goal,
        "needed": number(need.needed),
        "reachable": need.reachable,
        "remaining": [each.rating for each in need.remaining],
        "k": need.so_far.k,
        "k_assumed": need.so_far.k_assumed,
        "open_conditions": [Message("{}: {}", each.name, each.remark) for each in open],
        "scores": _steps(need),
        "next_game": next_game(need.next_game),
        "notes": list(by_importance([*need.assumed, *_as_junior(need), *need.notes])),
        "month": month and str(month),
        "lists": list(map(list_record, need.lists)),
        "as_junior": need.as_junior and record(need.as_junior),
    }


def sheets(need: Need) -> dict[str, Sequence[Row]]:
    return {"Scores": _steps(need), "Next game": next_game(need.next_game)}
