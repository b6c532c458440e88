"""One player's calculation in plain words."""

from collections.abc import Iterator

from arpad.fide.editions import FIRST_RATINGS_SINCE, cited
from arpad.fide.eligibility import NO_FIRST_RATINGS
from arpad.fide.exact import decimal
from arpad.fide.rule_notes import JUNIORS_CHANGE
from arpad.fide.working import Calculation, EventWorking, FirstRating, GameWorking
from arpad.model import Score
from arpad.model.messages import Message, assumption
from arpad.model.values import count
from arpad.output.text import figure, paragraph, table

_RESULTS = {Score.WIN: "win", Score.DRAW: "draw", Score.LOSS: "loss", None: ""}
_FIRST_RATINGS_SINCE = FIRST_RATINGS_SINCE.in_words


def sheet(calculation: Calculation) -> str:
    """The rules applied, the working and the outcome."""
    rules = paragraph(calculation.edition.name)
    return f"{rules}\n\n{working(calculation)}\n\n{paragraph(summary(calculation))}"


def working(calculation: Calculation, whole_history: bool = False, titled: bool = False) -> str:
    """The games and the steps from them to the new rating. A book knows the `whole_history`."""
    blocks = list(
        _events(calculation, titled=titled or whole_history or len(calculation.events) > 1)
    )
    blocks.append("\n".join(paragraph(s, "- ", "  ") for s in steps(calculation, whole_history)))
    return "\n\n".join(blocks)


def steps(calculation: Calculation, whole_history: bool = False) -> Iterator[str]:
    rated = calculation.rating is not None
    yield from _change(calculation) if rated else _first_rating(calculation, whole_history)
    for event in calculation.events:
        floor = event.card.edition.floor or 0
        if any(not game.left_out and (game.opponent or floor) < floor for game in event.games):
            yield f"The list has no rating under {floor}, but an opponent's is taken as given."
            break


def brief(calculation: Calculation) -> str:
    """The games, and the arithmetic in one sentence."""
    first, change = calculation.first_rating, calculation.change
    sums = f"{calculation.score}/{calculation.games}"
    if change is not None and not calculation.games:
        return "\n\n".join([*_events(calculation, titled=True), "No game counts."])
    if change is not None:
        ks = " and ".join(dict.fromkeys(str(event.k) for event in calculation.events))
        total = (calculation.rating or 0) + calculation.rounded_change
        sums += (
            f", {figure(calculation.expected)} expected, K {ks}: {figure(change, sign=True)}, "
            f"rounded to {calculation.rounded_change:+}"
        )
        if total != calculation.new_rating:
            sums += f", gives {total}, which is under the floor"
    elif first and first.average is not None:
        draws = (
            calculation.edition.first_rating and calculation.edition.first_rating.imaginary_draws
        )
        sums += (
            f"{f', and {len(draws)} imaginary draws against {draws[0]}' if draws else ''}: an "
            f"average of {figure(decimal(100 * first.average))}, {first.adjustment:+} for "
            f"{first.percent}%, gives {first.computed}"
        )
    return "\n\n".join(
        [*_events(calculation, titled=True), paragraph(f"{sums}. {summary(calculation)}.")]
    )


def _events(calculation: Calculation, titled: bool) -> Iterator[str]:
    for event in calculation.events:
        if titled:
            card = event.card
            at = f"rated {card.rating}" if card.rating else "unrated"
            yield paragraph(f"{card.event or 'Event'}, {card.start}, {at}:")
        yield _games(event) if event.games else "No games."


def summary(calculation: Calculation, listed: int | None = None) -> str:
    """The outcome in one sentence. `listed` is the new rating, if the list also moved it."""
    old, new = calculation.rating, listed or calculation.new_rating
    if old is None:
        return f"First rating: {new}" if new else f"Still unrated: {missing(calculation)}"
    points = calculation.rounded_change if new == calculation.new_rating else (new or 0) - old
    change = f"{points:+}" if points else "no change"
    assumed = f", with K {calculation.k} assumed" if calculation.k_assumed else ""
    return f"New rating: {new or 'unrated'} ({old}, {change}{assumed})"


def junior_note(figures: str) -> Message:
    """`figures` say in a sentence or two what a junior would get."""
    return assumption(
        "The year of birth is missing, so the player is taken to be an adult. To settle it, give "
        "{born} or {k}. {}. As a junior: {}",
        JUNIORS_CHANGE,
        figures,
    )


def missing(calculation: Calculation) -> str | None:
    """What stands between an unrated player and a first rating."""
    first = calculation.first_rating
    if calculation.rating or calculation.new_rating:
        return None
    if first is None:
        return f"not computed before {_FIRST_RATINGS_SINCE}"
    if calculation.games == 0 and any(event.dropped for event in calculation.events):
        return f"too few points; needs {first.games_missing} rated games"
    if first.games_missing:
        return f"needs {count(first.games_missing, 'more rated game')}"
    return f"{first.computed} is under {calculation.edition.lowest_rating}"


def _games(event: EventWorking) -> str:
    named = any(game.encounter.opponent for game in event.games)
    rounds = any(game.encounter.round for game in event.games)
    header = ["Round" if rounds else "Game", "Opponent", *(["Rating"] if named else []), "Result"]
    align = "><><" if named else ">><"
    rows = []
    for number, game in enumerate(event.games, 1):
        encounter = game.encounter
        rating = game.opponent or (
            "unrated" if encounter.opponent or encounter.score is not None else ""
        )
        label = (encounter.round or "") if rounds else number
        name = [encounter.opponent] if named else []
        rows.append([str(label), *name, str(rating), _RESULTS[encounter.score], *_figures(game)])
    figures = ["", "", ""] if event.k is None else ["Gap", "Expected", "Change"]
    return table([*header, *figures], rows, align + ">>>", name=1, most=24)


def _figures(game: GameWorking) -> list[str]:
    if game.left_out:
        return [f"not counted: {game.left_out}"]
    if game.expected is None or game.change is None:
        return ["", "", ""]
    return [gap(game), expected(game), figure(game.change, sign=True)]


def gap(game: GameWorking) -> str:
    text = f"{game.difference:+}" if game.difference else "0"
    limited = game.counted_difference != game.difference
    return f"{text} as {game.counted_difference:+}" if limited else text


def expected(game: GameWorking) -> str:
    places = 2 if isinstance(game.expected_hundredths, int) else 4
    return "" if game.expected is None else figure(game.expected, places)


def _change(calculation: Calculation) -> Iterator[str]:
    edition, articles = calculation.edition, calculation.edition.articles
    assert calculation.rating is not None
    assert calculation.change is not None
    if calculation.games == 0:
        yield f"No game counts, so the rating stays {calculation.rating}."
        return
    table_name = "a table" if edition.club else "FIDE's table"
    source = "the logistic formula" if edition.formula else table_name
    yield (
        f"Gap is the player's rating less the opponent's. From it, {source} gives the score "
        "expected in that game. A win scores 1, a draw 0.5 and a loss 0."
    )
    yield from dict.fromkeys(step for event in calculation.events for step in _limits(event))
    yield from dict.fromkeys(step for e in calculation.events for step in _k(e, calculation.games))
    yield (
        f"Each game changes the rating by K x (score - expected){cited(articles.change)}. "
        f"The player scored {calculation.score} in {count(calculation.games, 'game')}, where "
        f"{figure(calculation.expected)} was expected."
    )
    yield (
        f"The changes add up to {figure(calculation.change, sign=True)}. That is rounded once, to "
        f"{calculation.rounded_change:+}{cited(articles.rounding)}, and added to "
        f"{calculation.rating}."
    )
    total = calculation.rating + calculation.rounded_change
    if calculation.falls_off_list:
        yield (
            f"{total} is under {edition.lowest_rating}, so the player becomes unrated and starts "
            f"again as a newcomer (art. {articles.floor})."
        )
    elif calculation.new_rating != total:
        yield f"{total} is under the floor, so the rating stops at {calculation.new_rating}."
    elif edition.floor and total < edition.floor:
        yield f"FIDE lists no rating under {edition.floor}; this one is taken as typed."
    yield from _performance(calculation)


def _limits(event: EventWorking) -> Iterator[str]:
    edition = event.card.edition
    limit, article = edition.gap_limit, edition.articles.gap
    if any(game.difference != game.counted_difference for game in event.games):
        yield f"A gap of more than {limit} counts as {limit}{cited(article)}."
    if limit and any(abs(game.counted_difference or 0) > limit for game in event.games):
        if edition.one_benefit:
            yield f"The favourite gets that limit only in the event's widest gap (art. {article})."
        else:
            yield (
                f"From a rating of {edition.gap_limit_ends_at} the whole gap counts, not just "
                f"{limit} (art. {article})."
            )


def _k(event: EventWorking, games: int) -> Iterator[str]:
    k, edition = event.card.k, event.card.edition
    assert k is not None
    assumed = ", assumed" if k.assumed else ""
    yield Message(
        "K sets how fast the rating moves{}. Here it is {}{}: {}.",
        cited(edition.articles.k),
        k.value,
        assumed,
        k.reason,
    )
    if event.k != k.value:
        yield (
            f"K times the number of games may not pass {edition.k_times_games}, so with {games} "
            f"games K is {event.k}."
        )


def _first_rating(calculation: Calculation, whole_history: bool) -> Iterator[str]:
    edition, first = calculation.edition, calculation.first_rating
    rules, articles = edition.first_rating, edition.articles
    if rules is None or first is None:
        yield f"{NO_FIRST_RATINGS}."
    else:
        yield (
            f"A first rating takes {rules.games} games against rated opponents within "
            f"{rules.months} months (art. {articles.pool})."
        )
        if calculation.games:
            games = count(calculation.games, "such game")
            yield f"The player scored {calculation.score} in {games}."
        if any(event.dropped for event in calculation.events):
            yield "An event that is not counted does no harm: the player simply starts afresh."
        yield from _first_rating_steps(calculation, first)
        if not whole_history:
            yield "It is assumed that the player has no other results, which would be pooled."
    yield from _performance(calculation)


def _first_rating_steps(calculation: Calculation, first: FirstRating) -> Iterator[str]:
    edition = calculation.edition
    rules, articles = edition.first_rating, edition.articles
    assert rules is not None
    if first.average is None:
        yield f"Missing: {count(first.games_missing, 'more game')} against rated opponents."
        return
    if draws := rules.imaginary_draws:
        yield (
            f"FIDE adds {len(draws)} imaginary draws against opponents rated {draws[0]}. The next "
            "figures include them."
        )
    yield (
        f"The opponents average {figure(decimal(100 * first.average))}. A score of "
        f"{first.percent}% is worth {first.adjustment:+} on that, which gives {first.computed} "
        f"(art. {articles.first_rating})."
    )
    if first.rating is None:
        yield (
            f"A rating under {edition.lowest_rating} is not published (art. {articles.pool}). The "
            "games stay in the pool, and better results can lift it."
        )
    elif first.rating != first.computed:
        bound = "most" if first.rating < (first.computed or 0) else "least"
        yield f"A first rating is at {bound} {first.rating}."


def _performance(calculation: Calculation) -> Iterator[str]:
    if calculation.performance is not None:
        yield f"The results were those of a player rated {calculation.performance} (TPR)."
