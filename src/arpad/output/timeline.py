"""A player's ratings, list by list, in plain words."""

from collections.abc import Sequence

from arpad.model.messages import Message, sentence
from arpad.output import working
from arpad.output.text import paragraph
from arpad.rating.results import PlayerResult
from arpad.rating.timeline import ListResult


def title(result: ListResult) -> str:
    return f"The list of {result.month.in_words}" if result.month else "The next list"


def outcome(result: ListResult) -> str:
    """Such as "February 2027: 1776 so far"."""
    month = f"{result.month.in_words}: " if result.month else ""
    shown = f" (the list shows {result.shown})" if result.shown else ""
    return f"{month}{result.new_rating or 'unrated'}{' so far' * result.so_far}{shown}"


def outcomes(results: Sequence[ListResult]) -> str:
    return " ".join(f"{outcome(result)}." for result in results)


def summary(result: ListResult) -> str:
    return working.summary(result.calculation, result.new_rating)


def gist(results: Sequence[ListResult]) -> str:
    """The outcome in one line."""
    return summary(results[0]) if len(results) == 1 else outcomes(results).removesuffix(".")


def sheet(results: Sequence[ListResult]) -> str:
    notes = [note for each in results for note in each.notes]
    return f"{paragraph(results[-1].calculation.edition.name)}\n\n{workings(results, notes)}"


def workings(results: Sequence[ListResult], notes: Sequence[str]) -> str:
    """Each list's games and steps, the notes, and last the outcome."""
    blocks, several = [], len(results) > 1
    for each in results:
        blocks += [f"{title(each)}\n{'=' * len(title(each))}"] * several
        blocks.append(working.working(each.calculation, titled=several))
    blocks.append("\n".join(paragraph(sentence(note), "* ", "  ") for note in notes))
    lines = [] if several else [summary(results[0])]
    lines += [outcomes(results)] * bool(results[0].month)
    return "\n\n".join(filter(None, [*blocks, "\n".join(map(paragraph, lines))]))


def as_junior(result: PlayerResult) -> Message | None:
    """The other figures, for a player whose year of birth is missing."""
    return for_a_junior(result.as_junior.lists) if result.as_junior else None


def for_a_junior(results: Sequence[ListResult], needed: str = "") -> Message:
    return working.junior_note(f"{outcomes(results)} {needed}".strip())
