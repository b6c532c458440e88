"""Norms as a list of results, as one player's certificate figures, and as plain data."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from arpad.fide import titles
from arpad.fide.norms.certificate import certificate
from arpad.fide.norms.facts import NormGame, Verdict
from arpad.fide.norms.norm import FORFEIT_ARTICLE, Norm
from arpad.model import Player, points
from arpad.model.messages import Message, Setting
from arpad.model.values import count
from arpad.output.records import Record, number, plain
from arpad.output.text import paragraph, table
from arpad.tournament.norms import Norms, TitleRatingReached

HEADINGS = {
    Verdict.MET: "Norms",
    Verdict.UNKNOWN: "Not settled by the file",
    Verdict.MISSED: "Near misses",
}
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
        if found.player or not _if_woman(each.player, each.threshold.title)
    ]


def notable(found: Norms) -> list[Norm]:
    return [n for n in found.norms if _is_notable(n) and not _if_woman(n.player, n.title)]


def _is_notable(norm: Norm) -> bool:
    return norm.verdict is not Verdict.MISSED or norm.near


def _if_woman(player: Player, title: str) -> bool:
    return title.startswith("W") and not titles.is_woman(player)


def if_women(found: Norms) -> list[str]:
    """Where a file gives no sex, these would crowd out the rest."""
    names = defaultdict(list)
    for norm in found.norms:
        if _if_woman(norm.player, norm.title) and norm.verdict is not Verdict.MISSED:
            names[f"{norm.title} norm"].append(norm.name)
    for player, threshold, _ in found.ratings:
        if _if_woman(player, threshold.title):
            names[f"{threshold.title} rating"].append(player.name)
    return [f"{what}: {'; '.join(who)}" for what, who in names.items()]


def _of_everyone(found: Norms) -> Iterator[str]:
    shown = notable(found)
    if not found.achieved:
        yield "No norm is confirmed."
    for verdict, label in HEADINGS.items():
        lines = [line for norm in shown if norm.verdict is verdict for line in _summary(norm)]
        if lines:
            yield "\n".join([label, *lines])
    if shown:
        how = "To see every condition and the certificate's figures, give {}."
        yield paragraph(Message(how, Setting("player", "NAME")))


def condition_label(name: str) -> str:
    """A condition's name for a reader who sees it alone, where "GM" would seem to be the norm."""
    return f"Games against {name} opponents" if name.split("/")[0] in titles.NORMS else name


def outline(norm: Norm) -> str:
    if not norm.games:
        return "no games that count"
    return f"{norm.score}/{len(norm.games)}, average {norm.average}, performance {norm.performance}"


def _summary(norm: Norm) -> Iterator[str]:
    yield paragraph(f"{norm.title}: {norm.name}. {outline(norm)}", "  ", "      ")
    yield from _deciding(norm)


def _deciding(norm: Norm) -> Iterator[str]:
    """The remarks that explain the verdict."""
    remarks = (each.remark for each in norm.conditions if each.verdict is norm.verdict)
    for each in filter(None, (*choice(norm), *remarks)):
        yield paragraph(each, "    - ", "      ")


def choice(norm: Norm) -> Iterator[str]:
    """How the games that count differ from those that were played."""
    if norm.ignored:
        games = "; ".join(map(_game, norm.ignored))
        yield f"The norm leaves out {games} (art. {norm.ignoring_article})."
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
    for norm in found.norms:
        if not _is_notable(norm) and len(found.norms) > 1:
            yield "\n".join([f"{norm.title} norm: missed", *_deciding(norm)])
        else:
            yield from _sheet(norm)


def conditions_table(norm: Norm) -> str:
    rows = [
        [
            c.name,
            c.article,
            *("" if f is None else str(f) for f in (c.required, c.reached)),
            c.verdict,
        ]
        for c in norm.conditions
    ]
    header = ["Condition", "Article", "Required", "Reached", "Verdict"]
    remarks = [*choice(norm), *(c.remark for c in norm.conditions if c.remark)]
    return "\n".join([table(header, rows, "<<>><"), *(paragraph(r, "- ", "  ") for r in remarks)])


def _sheet(norm: Norm) -> Iterator[str]:
    outcome = f"achieved, as {norm.length} games" if norm.achieved else norm.verdict
    yield f"{norm.title} norm: {outcome}"
    yield conditions_table(norm)
    rows = [
        [str("" if cell is None else cell) for cell in row.values()] for row in game_records(norm)
    ]
    if rows:
        header = ["Rd", "Opponent", "Id", "Fed", "Rating", "Counts as", "Title", "Score"]
        yield table(header, rows, "><><>><>", name=1)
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
        *["only for a woman"] * _if_woman(player, title),
        *["K is assumed"] * k_assumed,
    ]
    return f"{title}: {player.name}. Rated {rating} after {when} ({'; '.join(terms)})"


def condition_records(norm: Norm) -> list[Record]:
    return [
        {
            "name": c.name,
            "article": c.article,
            "required": float(c.required) if isinstance(c.required, Decimal) else c.required,
            "reached": float(c.reached) if isinstance(c.reached, Decimal) else c.reached,
            "verdict": c.verdict,
            "remark": c.remark,
            "met": None if c.verdict is Verdict.UNKNOWN else c.verdict is Verdict.MET,
        }
        for c in norm.conditions
    ]


def _row(norm: Norm) -> Record:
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
    }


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
            _row(norm)
            | {"conditions": condition_records(norm)}
            | (detail(norm) if found.player else {})
            for norm in found.norms
        ],
        "ratings": _ratings(found),
        "notes": list(found.notes),
    }


def sheets(found: Norms) -> dict[str, list[Record]]:
    def who(norm: Norm) -> Record:
        return {"player": norm.name, "norm": norm.title}

    shown = [n for n in found.norms if found.player or _is_notable(n)]
    return {
        "Norms": [_row(norm) for norm in found.norms],
        "Conditions": [who(n) | each for n in shown for each in condition_records(n)],
        "Games": [who(n) | plain(game) for n in shown for game in game_records(n)],
        "Ratings": _ratings(found),
    }
