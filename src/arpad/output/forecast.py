"""A forecast as a table and as plain data."""

from arpad.model.messages import Message
from arpad.model.values import count
from arpad.output.records import Record, plain
from arpad.output.text import figure, marked, paragraph, table
from arpad.tournament.forecast.forecast import Forecast, PlayerForecast


def percent(chance: float, places: int = 1) -> str:
    """Only a certainty, as far as the runs show, reads 0 or 100."""
    step = 0.01 / 10**places
    if 0 < chance < step / 2:
        return f"<{step:.{places}%}"
    return f">{1 - step:.{places}%}" if 1 - step / 2 < chance < 1 else f"{chance:.{places}%}"


def schedule(result: Forecast) -> str:
    meetings = {1: "once", 2: "twice"}.get(result.cycles, f"{result.cycles} times")
    return f"Every pair meets {meetings}; {count(result.remaining, 'game')} to play"


def _range(row: PlayerForecast) -> str:
    ends = (
        figure(end, 0, sign=True) for end in (row.change_low, row.change_high) if end is not None
    )
    return " to ".join(dict.fromkeys(ends))


def text(result: Forecast) -> str:
    event = result.event
    lines = (
        schedule(result),
        *[Message("That is assumed. If they meet more often, give {cycles}")]
        * result.cycles_assumed,
        Message(
            "{} ({}); {} runs, seed {}",
            event.type.capitalize(),
            event.type_basis,
            f"{result.runs:,}",
            result.seed,
        ),
    )
    rows = [
        [
            row.name,
            marked(row.rating, row.rating_assumed),
            marked(row.k or "", row.k_assumed),
            figure(row.score, 1),
            f"{row.expected_score:.2f}",
            percent(row.first_place),
            _range(row),
        ]
        for row in result.players
    ]
    legend = (
        "A tie for first place is split equally. The rating change falls within the range shown "
        "9 times in 10."
    )
    if any(row.k_assumed or row.rating_assumed for row in result.players):
        legend = Message(
            "{} A figure marked * is assumed. To settle it, give {rating_list}.", legend
        )
    header = ["Player", "Rating ", "K ", "Score", "Expected", "First", "Change"]
    heading = [paragraph(event.name), *(paragraph(line, "  ", "    ") for line in lines)]
    return "\n\n".join(["\n".join(heading), table(header, rows, "<>>>>>>"), paragraph(legend)])


def players(result: Forecast) -> list[Record]:
    return [plain(row._asdict()) for row in result.players]


def record(result: Forecast) -> Record:
    return {
        "cycles": result.cycles,
        "cycles_assumed": result.cycles_assumed,
        "remaining": result.remaining,
        "runs": result.runs,
        "seed": result.seed,
        "players": players(result),
        "notes": list(result.notes),
    }
