"""Estimates of strength, and conversions, in words. The terminal and the page share them."""

from collections import Counter
from collections.abc import Iterator

from arpad.model import values
from arpad.model.messages import Message, Setting
from arpad.model.values import count
from arpad.output.text import paragraph, table
from arpad.strength.conversion import Conversion
from arpad.strength.results import (
    HIGHEST,
    LOWEST,
    CostlyMove,
    JudgedGame,
    PhaseLoss,
    Strength,
    StrengthLevel,
    StrengthRange,
    Trend,
    TrendHalf,
)

CAVEAT = (
    "This is not an official rating. It is an estimate from the moves, on Lichess's scale. In "
    "tests on Lichess's games, the range held the player's rating about 4 times in 5."
)
COLOURS = "White", "Black"
STRONGER_MARK = "^"


def conversion_text(c: Conversion) -> str:
    pool = "" if c.below_floor else f"{c.to_pool} "
    answer = f"{c.from_pool} {c.rating} is {pool}{_converted(c)}."
    return f"{paragraph(answer)}\n{paragraph(conversion_basis(c))}"


def _converted(c: Conversion) -> str:
    return c.span if c.below_floor else f"{c.span}; typically {c.estimate}"


def conversion_basis(c: Conversion) -> str:
    meant = "The range is meant to hold most players, but has not been checked on real ones. "
    return meant * (not c.below_floor) + f"The levels are quoted second-hand from {c.source}."


def span(found: StrengthRange, brief: bool = False) -> str:
    """A range in words, or `brief` for a table."""
    if not found.is_known:
        return "unknown"
    if found.beyond:
        return found.beyond if brief else f"{found.beyond} the scale"
    if found.high == HIGHEST:
        return f"{found.low} up" if brief else f"{found.low} or more"
    if found.low == LOWEST:
        return f"to {found.high}" if brief else f"up to {found.high}"
    return f"{found.low}-{found.high}" if brief else f"{found.low} to {found.high}"


def detail(level: StrengthLevel) -> str:
    """What follows the range."""
    found, games = level.range, count(level.games, "game")
    if not found.is_known:
        return f"since {games} against random moves cannot show it"
    if found.beyond:
        return f"which runs from {LOWEST} to {HIGHEST}, from {games}"
    return f"most likely {found.estimate}, from {games}"


def on_fide(level: StrengthLevel) -> str | None:
    if level.range.beyond == "above" or not level.range.is_known:
        return None
    if (found := level.fide) is None:
        return "above the highest level that can be converted"
    return _converted(found)


def whose(result: Strength) -> str:
    return result.player or "Your side"


def name_in(game: JudgedGame, side: int) -> str:
    return "You" if game.names[side] == "?" and game.side == side else game.names[side]


def headlines(result: Strength) -> list[tuple[str, StrengthLevel]]:
    """The chosen player's levels or, for one game without such a player, both sides'."""
    if result.levels or len(result.games) > 1:
        assumed = {g.speed for g in result.games if g.speed_assumed and g.side is not None}
        return [
            (f"{whose(result)}, {level.speed}" + " (assumed)" * (level.speed in assumed), level)
            for level in result.levels
        ]
    (game,) = result.games
    sides = zip(COLOURS, (game.white, game.black), strict=True)
    return [(colour, StrengthLevel(game.speed, 1, found)) for colour, found in sides if found]


def candidates(result: Strength) -> list[tuple[str, int]]:
    """The players with the most games, if it is open whose games these are."""
    played = Counter(name for game in result.games for name in game.names)
    return [each for each in played.most_common(5) if not values.is_blank(each[0])][:4]


def lacks_names(result: Strength) -> bool:
    return any(game.names == ("?", "?") for game in result.games)


def is_unclaimed(result: Strength) -> bool:
    return result.judged > 0 and all(game.side is None for game in result.games)


def question(result: Strength) -> str:
    if (names := candidates(result)) and not lacks_names(result):
        choices = "; ".join(f"{name} is in {games}" for name, games in names)
        return Message("Whose games are these? {}. Give the name as {player}.", choices)
    letters = ("wb" * 5)[: len(result.games)] + "..." * (len(result.games) > 10)
    each = Message(", or a letter for each game, as in {}", Setting("side", letters))
    return Message(
        "Which side is yours? Give {} or {}{}.",
        *(Setting("side", colour.lower()) for colour in COLOURS),
        each if result.games[1:] else "",
    )


def telling_apart(result: Strength) -> str:
    told = [game.stronger for game in result.games if game.stronger is not None]
    if result.judged == 1:
        if told:
            return f"{COLOURS[told[0]]} looks the stronger player."
        return "This game cannot tell which of its two players is the stronger."
    if not told:
        return "None of these games can tell which of its two players is the stronger."
    return (
        f"A player marked {STRONGER_MARK} looks the stronger. "
        "A game without that mark cannot tell its two players apart."
    )


def unjudged(result: Strength) -> str:
    left = sum(result.unjudged.values())
    reasons = (
        f"{reason} ({count(games, 'game')})"
        for reason, games in Counter(result.unjudged).most_common()
    )
    total, were = count(left + result.judged, "game"), "was" if left == 1 else "were"
    return f"Of {total}, {left:,} {were} not judged: {values.some(reasons)}."


def verdict(trend: Trend) -> str:
    change = f"{'rose' if trend.change > 0 else 'fell'} by {abs(trend.change)}"
    if trend.more_than_chance:
        return f"The estimate {change}, which is more than chance."
    return (
        f"The estimate {change if trend.change else 'did not move'}. With this many games, chance "
        f"alone moves it by up to {trend.margin}, so they do not show a real change."
    )


def rating_label(trend: Trend) -> str:
    return f"{trend.site} rating" if trend.site else "Rating in the file"


def half_row(half: TrendHalf) -> list[str]:
    days = " to ".join(dict.fromkeys(map(str, (half.first_day, half.last_day))))
    found = half.range
    estimate = "" if found.beyond else str(found.estimate)
    return [days, str(half.games), estimate, span(found, brief=True), str(half.rating or "")]


def phase_verdict(loss: PhaseLoss) -> str:
    if not loss.more_than_chance:
        return "no clear difference"
    return "a weakness" if loss.share > loss.usual_share else "a strength"


def cost(move: CostlyMove) -> str:
    return f"{move.chances_before}% to {move.chances_after}%"


def model_used(result: Strength) -> str:
    seen = "the moves" + f", and the clocks of {count(result.with_clocks, 'game')}" * bool(
        result.with_clocks
    )
    if result.engine_measured:
        return f"The model with an engine answered. It read {seen}, with {result.engine}."
    answer = f"The model without an engine answered. It read {seen}."
    if result.engine:
        return f"{answer} {result.engine} has not been measured, so it only found the losses."
    return f"{answer} With Stockfish, Arpad is more precise and shows where points are lost."


def caveats(result: Strength) -> list[str]:
    """How the figures were made, and what they leave out."""
    if not result.judged:
        return [unjudged(result)]
    ranges = [each for game in result.games for each in (game.white, game.black) if each]
    levels = [level for _, level in headlines(result)]
    remarks = {
        unjudged(result): bool(result.unjudged),
        telling_apart(result): True,
        f"The scale runs from {LOWEST} to {HIGHEST}, and play off it is called above or below. "
        "Against random moves, a player's level is mostly unknown.": any(
            each.beyond or not each.is_known for each in ranges
        ),
        "A trend needs at least four games of one speed, with their dates.": not result.trends
        and sum(level.games for level in result.levels) > 1,
        "Chess.com's ratings are on another scale, so compare only how they move.": any(
            trend.site == "Chess.com" for trend in result.trends
        ),
        "The FIDE range adds the uncertainty of a survey of players with both ratings, and has "
        "not been checked on club players.": any(map(on_fide, levels)),
        "The survey has no classical games, so they are converted like rapid ones.": any(
            level.speed == "classical" and on_fide(level) for level in levels
        ),
        model_used(result): True,
        CAVEAT: True,
    }
    return [remark for remark, applies in remarks.items() if applies]


def _games(result: Strength) -> str:
    dated = any(game.day for game in result.games)

    def row(game: JudgedGame) -> list[str]:
        players = (name_in(game, side).partition(",")[0] for side in (0, 1))
        ranges = (
            span(found, brief=True) + STRONGER_MARK * (game.stronger == side)
            for side, found in enumerate((game.white, game.black))
            if found
        )
        return [
            str(game.number),
            *[str(game.day or "")] * dated,
            " - ".join(players),
            game.speed + "*" * game.speed_assumed,
            *([game.reason] if game.reason else ranges),
        ]

    header = ["Game", *["Date"] * dated, "Players", "Speed", "White    ", "Black    "]
    align = ">" + "<" * (len(header) - 1)
    return table(header, [*map(row, result.games)], align, name=1 + dated, most=36)


def _blocks(result: Strength) -> Iterator[str]:
    yield _games(result)
    for label, level in headlines(result):
        fide = [paragraph(f"As a FIDE rating: {text}.") for text in [on_fide(level)] if text]
        yield "\n".join([paragraph(f"{label}: {span(level.range)}, {detail(level)}."), *fide])
    for trend in result.trends:
        shown = 5 if trend.earlier.rating or trend.later.rating else 4
        header = [f"The trend in {trend.speed}", "Games", "Estimate", "Range", rating_label(trend)]
        rows = [half_row(half)[:shown] for half in (trend.earlier, trend.later)]
        yield f"{table(header[:shown], rows, '<>><>'[:shown])}\n{paragraph(verdict(trend))}"
    if result.phases:
        header = ["Where points are lost", "Moves", "Your share", "Usual share", ""]
        rows = [
            [
                p.phase.capitalize(),
                str(p.moves),
                f"{p.share}%",
                f"{p.usual_share}%",
                phase_verdict(p),
            ]
            for p in result.phases
        ]
        yield table(header, rows, "<>>><")
    if result.costly_moves:
        rows = [[m.move, str(m.game), m.better, cost(m)] for m in result.costly_moves]
        yield table(["The costliest moves", "Game", "Better", "Winning chances"], rows, "<><<")
    if is_unclaimed(result):
        yield paragraph(question(result))
    assumed = Message("A speed marked * is assumed. If it is wrong, give {speed}.")
    remarks = [*[assumed] * any(game.speed_assumed for game in result.games), *caveats(result)]
    yield "\n".join(map(paragraph, remarks))


def text(result: Strength) -> str:
    return "\n\n".join(_blocks(result))
