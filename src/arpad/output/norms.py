"""Norms as a list of results, as one player's certificate figures, and as plain data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arpad.fide import titles
from arpad.fide.norms.certificate import certificate
from arpad.fide.norms.conditions import Condition
from arpad.fide.norms.facts import NormGame, Verdict
from arpad.fide.norms.norm import FORFEIT_ARTICLE, Norm
from arpad.fide.norms.verdict import TO_PLAY, absences
from arpad.model import Player, points
from arpad.model.messages import Message, Setting, joined
from arpad.model.values import count, some
from arpad.output.records import Record, number, plain
from arpad.output.text import paragraph, table
from arpad.tournament.norm_chances import NormChance
from arpad.tournament.norms import Norms, TitleRatingReached, is_still_possible, needs_a_woman

STILL_POSSIBLE = "Still possible"
_MOST_NAMES = 30
_IF_WOMEN = Message("These count only for women. To supply each player's sex, give {rating_list}")


def text(found: Norms) -> str:
    title, *facts = heading(found)
    lines = [paragraph(title, "", "  "), *(paragraph(fact, "  ", "    ") for fact in facts)]
    blocks = ["\n".join(lines), *(_of_player(found) if found.player else _of_everyone(found))]
    for label, listed in (
        ("Ratings that reach a title", reached(found)),
        (_IF_WOMEN, [] if found.player else if_women(found)),
    ):
        if listed:
            blocks.append(
                "\n".join([paragraph(label), *(paragraph(each, "  ", "      ") for each in listed)])
            )
    return "\n\n".join(blocks)


def heading(found: Norms) -> Iterator[str]:
    tournament, setting = found.event.tournament, found.setting
    days = " to ".join(map(str, dict.fromkeys(filter(None, (tournament.start, tournament.end)))))
    yield f"{tournament.name}, {days or 'no date'}"
    yield Message(
        "{}, {}; {}; host {}",
        found.system,
        count(setting.rounds, "round"),
        setting.kind or "kind of event not given",
        setting.host or "not given",
    )
    if control := tournament.time_control:
        yield f"{control.text}: {control.minutes} minutes"


def reached(found: Norms) -> list[str]:
    return [
        _reached(each)
        for each in found.ratings
        if found.player or not needs_a_woman(each.player, each.threshold.title)
    ]


def groups(found: Norms) -> dict[str, list[Norm]]:
    """The norms that are worth showing for a whole event, under their headings."""
    shown = [n for n in found.norms if _is_notable(n) and not needs_a_woman(n.player, n.title)]
    decided = [norm for norm in shown if not is_still_possible(norm)]
    found_groups = {
        "Norms": [norm for norm in decided if norm.achieved],
        STILL_POSSIBLE: [each.norm for each in found.chances],
        "Not settled by the file": [n for n in decided if n.verdict is Verdict.UNKNOWN],
        "Near misses": [norm for norm in decided if norm.verdict is Verdict.MISSED],
    }
    return {heading: norms for heading, norms in found_groups.items() if norms}


def made(found: Norms) -> list[Norm]:
    """Those that need no more games, whether or not the file settles them."""
    shown = (
        norm for label, its in groups(found).items() if label != STILL_POSSIBLE for norm in its
    )
    return [norm for norm in shown if norm.verdict is not Verdict.MISSED]


def _is_hopeful(norm: Norm) -> bool:
    """Where games or ratings are missing almost anyone may have a norm, but few are near one."""
    if norm.verdict is Verdict.UNKNOWN and norm.provisional:
        return norm.near or is_still_possible(norm)
    return norm.verdict is not Verdict.MISSED


def _is_notable(norm: Norm) -> bool:
    return _is_hopeful(norm) or (norm.near and not norm.entry.to_play)


def not_shown(found: Norms) -> str:
    """On the players for whom the report proves nothing either way."""
    unknown = [norm for norm in found.norms if norm.verdict is Verdict.UNKNOWN]
    players = {n.player for n in unknown} - {n.player for n in unknown if _is_hopeful(n)}
    note = (
        f"For {count(len(players), 'other player')} the verdict is unknown, since the report may "
        "lack games or ratings. On what it has, none of them is near a norm."
    )
    return note if players else ""


def needs(chance: NormChance) -> str:
    """What the rounds to play must bring."""
    rounds = f"{count(chance.remaining, 'round')} to play"
    if chance.needed is None:
        return f"{rounds}. No score is enough, unless the kind of event or a missing game helps."
    score = f"The player needs {chance.needed} point{'s' * (chance.needed > 1)} more"
    opponents = (
        "the opponent to come is rated"
        if chance.unpaired == 1
        else (f"the {chance.unpaired} opponents to come average")
    )
    terms = [f"{opponents} {chance.average}"] * bool(chance.unpaired)
    terms += ["the other conditions are met"] * chance.unsettled
    condition = f", if {' and '.join(terms)}" if terms else ""
    return f"{rounds}. {score if chance.needed else 'Any score is enough'}{condition}."


def _key(norm: Norm) -> tuple[Player, str]:
    return norm.player, norm.title


def needs_by_norm(found: Norms) -> dict[tuple[Player, str], str]:
    """By each norm's player and title."""
    return {_key(chance.norm): needs(chance) for chance in found.chances}


def if_women(found: Norms) -> list[str]:
    """Where a file gives no sex, these would crowd out the rest."""
    names = defaultdict(list)
    for norm in found.norms:
        if needs_a_woman(norm.player, norm.title) and _is_hopeful(norm):
            names[f"{norm.title} norm"].append(norm.name)
    for player, threshold, _ in found.ratings:
        if needs_a_woman(player, threshold.title):
            names[f"{threshold.title} rating"].append(player.name)
    return [f"{what}: {some(who, _MOST_NAMES)}" for what, who in names.items()]


def _of_everyone(found: Norms) -> Iterator[str]:
    shown, needed = groups(found), needs_by_norm(found)
    if not found.achieved:
        yield "No norm is confirmed."
    for label, norms in shown.items():
        yield "\n".join(
            [label, *(line for n in norms for line in _summary(n, needed.get(_key(n))))]
        )
    if others := not_shown(found):
        yield paragraph(others)
    if shown or others:
        how = "To see every condition of a player's norms, give {}."
        yield paragraph(Message(how, Setting("player", "NAME")))


def outline(norm: Norm) -> str:
    if not norm.games:
        return "no games that count"
    return f"{norm.score}/{len(norm.games)}, average {norm.average}, performance {norm.performance}"


def _summary(norm: Norm, needed: str | None) -> Iterator[str]:
    yield paragraph(f"{norm.title}: {norm.name}. {outline(norm)}", "  ", "      ")
    yield from _bullets([needed] if needed else [*choice(norm), *deciding(norm)])


def _bullets(remarks: list[str]) -> Iterator[str]:
    return (paragraph(each, "    - ", "      ") for each in remarks)


def deciding(norm: Norm) -> list[str]:
    """The remarks that explain the verdict."""
    remarks = (each.remark for each in norm.conditions if each.verdict is norm.verdict)
    return list(filter(None, dict.fromkeys(remarks)))


def outcome(condition: Condition) -> str:
    if condition.missed_by:
        return f"missed by {condition.missed_by}"
    return "exempt" if condition.exempt else condition.verdict


def choice(norm: Norm) -> Iterator[str]:
    """How the games that count differ from those that were played."""
    if raised := norm.raised:
        who = f", {raised.name}," if raised.name else ""
        rated = f"rated {raised.rating}" if raised.rating else "unrated"
        yield (
            f"The lowest opponent{who} is {rated}, and counts as {norm.rules.floor} (art. 1.4.6)."
        )
    if norm.ignored:
        games = "; ".join(map(_game, norm.ignored))
        yield f"The norm leaves out {games} (art. {norm.ignoring_article})."
    if norm.achieved and norm.entry.absent:
        yield f"The file has nothing for {absences(norm.entry)}, so no game is assumed there."
    if any(game.forfeited for game in norm.games):
        yield (
            "The last round was won by forfeit. It counts as a loss, which the player could "
            f"afford (art. {FORFEIT_ARTICLE})."
        )


def _game(game: NormGame) -> str:
    return f"round {game.round}" if game.round else f"the win over {game.opponent.name}"


def _of_player(found: Norms) -> Iterator[str]:
    player = found.player
    assert player is not None
    details = {"Title": player.title, "rating": player.rating, "FIDE id": player.fide_id}
    details |= {"federation": player.federation, "sex": player.sex, "born": player.born}
    known = ", ".join(f"{label} {value or '-'}" for label, value in details.items())
    yield f"{paragraph(player.name)}\n{paragraph(known, '  ', '    ')}"
    if not found.norms:
        yield "The player holds every title that has norms."
    needed = needs_by_norm(found)
    for norm in found.norms:
        if not _is_notable(norm) and len(found.norms) > 1:
            yield "\n".join([f"{norm.title} norm: {norm.verdict}", *_bullets(deciding(norm))])
        else:
            yield from _sheet(norm, needed.get(_key(norm)))


def conditions_table(norm: Norm) -> str:
    rows = [
        [
            c.label,
            c.article,
            *("" if f is None else str(f) for f in (c.required, c.reached)),
            outcome(c),
        ]
        for c in norm.conditions
    ]
    header = ["Condition", "Article", "Required", "Reached", "Verdict"]
    remarks = [
        *choice(norm),
        *dict.fromkeys(c.remark for c in norm.conditions if c.remark and c.name != TO_PLAY),
    ]
    return "\n".join([table(header, rows, "<<>><"), *(paragraph(r, "- ", "  ") for r in remarks)])


def _sheet(norm: Norm, needed: str | None) -> Iterator[str]:
    verdict = f"achieved, as {norm.length} games" if norm.achieved else norm.verdict
    yield paragraph(f"{norm.title} norm: {f'still possible. {needed}' if needed else verdict}")
    yield conditions_table(norm)
    rows = [
        [str("" if cell is None else cell) for cell in row.values()] for row in game_records(norm)
    ]
    if rows:
        header = ["Rd", "Opponent", "Id", "Fed", "Rating", "Counts as", "Title", "Score"]
        yield table(header, rows, "><><>><>", name=1)
    if norm.achieved or (rows and not norm.entry.to_play):
        figures = [[label, "-" if n is None else str(n)] for label, n in certificate(norm).items()]
        yield table(["For the IT1 certificate", ""], figures, "<>")


def game_records(norm: Norm) -> list[Record]:
    return [
        {
            "round": game.round,
            "opponent": game.opponent.name,
            "fide_id": game.opponent.fide_id,
            "federation": game.opponent.federation,
            "rating": game.opponent.rating,
            "counted_rating": rating,
            "title": game.opponent.title,
            "score": points(game.score),
        }
        for game, rating in zip(norm.games, norm.ratings, strict=True)
    ]


def _reached(threshold: TitleRatingReached) -> str:
    player, (title, rating, game, round), k_assumed = threshold
    when = f"round {round}" if round else f"game {game}"
    terms = [
        "it also takes norms"
        if title in titles.NORMS
        else f"it also takes {titles.RATED_GAMES} rated games",
        *["only for a woman"] * needs_a_woman(player, title),
        *["K is assumed"] * k_assumed,
    ]
    return f"{title}: {player.name}. Rated {rating} after {when} ({'; '.join(terms)})"


def condition_records(norm: Norm) -> list[Record]:
    return [
        {
            "name": c.name,
            "article": c.article,
            "required": c.required,
            "reached": c.reached,
            "verdict": c.verdict,
            "remark": c.remark,
            "met": None if c.verdict is Verdict.UNKNOWN else c.verdict is Verdict.MET,
        }
        for c in norm.conditions
    ]


def _row(norm: Norm, chance: NormChance | None) -> Record:
    return {
        "name": norm.name,
        "fide_id": norm.player.fide_id,
        "title": norm.title,
        "achieved": norm.achieved,
        "verdict": norm.verdict,
        "games": len(norm.games),
        "score": number(norm.score),
        "average_opponent": norm.average or None,
        "performance": norm.performance,
        "counts_as": norm.length,
        "ignored": [_game(game) for game in norm.ignored],
        "to_play": len(norm.entry.to_play),
        "needed": number(chance and chance.needed),
        "needed_against": chance and chance.average,
    }


def _rows(found: Norms, norms: Sequence[Norm]) -> list[Record]:
    chances = {_key(each.norm): each for each in found.chances}
    return [_row(norm, chances.get(_key(norm))) for norm in norms]


def _ratings(found: Norms) -> list[Record]:
    return [
        {"name": player.name, **threshold._asdict(), "k_assumed": k_assumed}
        for player, threshold, k_assumed in found.ratings
    ]


def record(found: Norms) -> Record:
    def detail(norm: Norm) -> Record:
        games = [plain(game) for game in game_records(norm)]
        return {"opponents": games, "certificate": plain(certificate(norm))}

    return {
        "event": found.event.name,
        "system": found.system,
        "norms": [
            row | {"conditions": condition_records(norm)} | (detail(norm) if found.player else {})
            for norm, row in zip(found.norms, _rows(found, found.norms), strict=True)
        ],
        "ratings": _ratings(found),
        "notes": list(found.notes),
    }


def sheets(found: Norms) -> dict[str, list[Record]]:
    def who(norm: Norm) -> Record:
        return {"player": norm.name, "norm": norm.title}

    shown = [n for n in found.norms if found.player or _is_notable(n)]
    return {
        "Norms": _rows(found, found.norms),
        "Conditions": [who(n) | each for n in shown for each in condition_records(n)],
        "Games": [who(n) | plain(game) for n in shown for game in game_records(n)],
        "Ratings": _ratings(found),
    }


def readable_sheets(found: Norms) -> dict[str, list[Record]]:
    """The norms that the summary shows, each with what decides it, and their conditions."""
    shown, needed = [n for norms in groups(found).values() for n in norms], needs_by_norm(found)
    rows = [
        row | {"why": needed.get(_key(norm)) or joined(" ", [*choice(norm), *deciding(norm)])}
        for norm, row in zip(shown, _rows(found, shown), strict=True)
    ]
    return {
        "Norms": rows,
        "Conditions": [
            {"player": norm.name, "norm": norm.title, "condition": each.label}
            | {name: getattr(each, name) for name in ("article", "required", "reached", "remark")}
            | {"verdict": outcome(each)}
            for norm in shown
            for each in norm.conditions
        ],
    }
