"""Both shipped models on the players who were set apart, and what a game costs.

Usage: python -m benchmarks.strength.score GAMES_FOLDER
"""

import io
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import chess.pgn
import numpy as np

import arpad
from arpad.strength import engine, games, losses, model, network, pasted
from arpad.strength.evidence import Evidence, evidence
from arpad.strength.games import SPEEDS
from arpad.strength.model import Calibration
from arpad.strength.results import HIGHEST, LOWEST, StrengthRange
from benchmarks.strength import data, machines
from benchmarks.strength.calibration import EQUAL, FAR_APART
from benchmarks.strength.data import NATURAL, Sample, Side, mean_rating

Group = Sequence[Side]
Judge = Callable[[Group], StrengthRange]

BANDS = "under 1200", "1200 to 1599", "1600 to 1999", "2000 to 2399", "2400 and over"


def judge(fit: Calibration, found: Mapping[Sample, Evidence]) -> Judge:
    readings = {sample: fit.readings(each) for sample, each in found.items()}
    return lambda group: fit.range([readings[side.sample][side.colour] for side in group])


def row(label: str, groups: Sequence[Group], judged: Judge, weights: object = None) -> None:
    ratings, (estimate, low, high) = (
        np.array([*map(mean_rating, groups)]),
        np.array([*map(judged, groups)]).T,
    )
    on_scale = ratings.clip(LOWEST, HIGHEST)
    figures = (
        abs(estimate - ratings),
        abs(np.average(ratings, weights=weights) - ratings),
        estimate - ratings,
        (low <= on_scale) & (on_scale <= high),
        high - low,
    )
    error, guessing, bias, held, width = (np.average(each, weights=weights) for each in figures)
    share = "" if any(band in label for band in BANDS) else f"{error / guessing:.2f} "
    cells = f"{error:.0f} | {share}| {bias:+.0f} | {held:.0%} | {width:.0f}"
    print(f"| {label} | {len(groups):,} | {cells} |")


def by_band(label: str, groups: Sequence[Group], judged: Judge) -> None:
    row(f"{label}, all", groups, judged)
    for number, band in enumerate(BANDS):
        row(f"{label}, {band}", [g for g in groups if data.band(mean_rating(g)) == number], judged)


def accuracy(singles: Group, tens: Sequence[Group], judged: Judge, fit: Calibration) -> None:
    ones = [[side] for side in singles]
    print("| Games | Estimates | Error | Share | Bias | In range | Width |")
    by_band("One game", ones, judged)
    row("One game, natural", [g for g in ones if g[0].sample.source == NATURAL], judged)
    ratings = np.array([side.rating for side in singles])
    natural = np.exp(-(((ratings - fit.mean) / fit.deviation) ** 2) / 2)
    natural /= np.bincount(ratings // 100)[ratings // 100]
    row("One game, all, weighted to be natural", ones, judged, natural)
    for speed in SPEEDS:
        row(f"One game, {speed}", [g for g in ones if g[0].sample.play.pace.speed == speed], judged)
    row("One game of under 20 moves", [g for g in ones if len(g[0].sample.play.uci) < 40], judged)
    by_band("Ten games", tens, judged)
    league = [g for g in tens if g[0].sample.source == "league"]
    row("Ten games, league", league, judged)
    row("Ten games, league, below 1800", [g for g in league if mean_rating(g) < 1800], judged)
    for label, groups in (("one game", ones), ("ten games", tens)):
        spans = [*filter(lambda span: span.is_known, map(judged, groups))]
        off = sum(bool(span.beyond) for span in spans) + len(groups) - len(spans)
        print(
            f"From {label}: at most {max(s.high - s.low for s in spans)} wide; {off} off the scale"
        )


def gaps(singles: Group, judged: Judge, clear: Callable[[Sample], int | None]) -> None:
    """Games that were picked for being analysed are mostly upsets, and are left out."""
    singles = [side for side in singles if side.sample.source != "rapid-evals"]
    samples = list(dict.fromkeys(side.sample for side in singles))
    true = np.array([np.subtract(*each.ratings) for each in samples])
    shown = np.array(
        [judged([Side(s, 0)]).estimate - judged([Side(s, 1)]).estimate for s in samples]
    )
    named = np.array([{None: 0, 0: 1, 1: -1}[clear(each)] for each in samples]) * np.sign(true)
    far, equal, toward = abs(true) > FAR_APART, abs(true) <= EQUAL, shown * np.sign(true)
    print(
        f"{far.sum()} games {abs(true[far]).mean():.0f} apart: the stronger is higher in "
        f"{np.mean(toward[far] > 0):.0%}, {toward[far].sum() / abs(true[far]).sum():.0%} is shown; "
        f"named rightly {np.mean(named[far] > 0):.0%}, wrongly {np.mean(named[far] < 0):.1%}.\n"
        f"{equal.sum()} games of equals: {abs(shown[equal]).mean():.0f} is shown; "
        f"one is named in {np.mean(named[equal] != 0):.0%}."
    )
    for label, sign in (("stronger", 1), ("weaker", -1)):
        ahead = (
            s for s in singles if sign * (s.rating - s.sample.ratings[1 - s.colour]) > FAR_APART
        )
        row(f"One game, the {label} by over {FAR_APART}", [[side] for side in ahead], judged)


def programs(games: Sequence[Sample], judged: Judge) -> None:
    by_kind = defaultdict(list)
    for side in data.sides(games):
        by_kind[f"{side.name} against {side.sample.names[1 - side.colour]}"].append(side)
    for kind, own in by_kind.items():
        for size in (1, data.TEN):
            spans = (judged(own[first : first + size]) for first in range(0, len(own), size))
            verdicts = Counter(s.beyond or ("a range" if s.is_known else "unknown") for s in spans)
            print(f"{kind}, {size} at a time: {dict(verdicts)}")


def false_trends(tens: Sequence[Group], fit: Calibration, found: Mapping[Sample, Evidence]) -> None:
    """The games of a ten are in no order, so any change between its halves is chance."""
    by_band = defaultdict(list)
    for ten in tens:
        own = [fit.readings(found[side.sample])[side.colour] for side in ten]
        change = fit.range(own[:5]).estimate - fit.range(own[5:]).estimate
        margin = fit.margin_of_change(5, fit.mean_reading(own))
        by_band[data.band(mean_rating(ten))].append(abs(change) > margin)
    print(
        "A change is found, by band, in", *(f"{np.mean(by_band[n]):.1%}" for n in sorted(by_band))
    )


def odd_phases(tens: Sequence[Group], judged: Judge, analyses: Mapping) -> None:
    def has_one(ten: Group) -> bool:
        level = judged(ten).estimate
        own = [losses.OwnGame(0, (), analyses[s.sample][s.colour :: 2], level) for s in ten]
        return any(p.more_than_chance for p in losses.by_phase(own, model.shipped().usual_losses))

    print(f"A phase stands out for {np.mean([*map(has_one, tens)]):.1%}")


def twenties(split: data.Split) -> None:
    """Without the engine, which would take too long."""
    by_player = defaultdict(list)
    for side in data.sides(split.testing):
        if side.name in split.set_apart:
            by_player[side.name, side.sample.play.pace.speed].append(side)
    groups = [own for own in by_player.values() if len(own) >= 2 * data.TEN]
    samples = list(dict.fromkeys(side.sample for own in groups for side in own))
    seen = zip(samples, network.impressions([each.play.uci for each in samples]), strict=True)
    found = {sample: evidence(sample.play, view, None) for sample, view in seen}
    row("Twenty games or more", groups, judge(model.shipped().moves, found))


def over_the_board(folder: Path) -> None:
    """The FIDE range without the engine, for players of 2000 and over with five classical games."""
    by_player = defaultdict(list)
    for name in ("twic-1305", "grand-swiss-2021", "candidates-2022"):
        text = (folder / f"{name}.pgn").read_text("latin-1")
        for entry in pasted.read(text, name).games:
            play, _, reason = games.parsed(entry, "classical")
            for colour, side in enumerate(("white", "black")):
                elo = int(entry.header.tag(f"{side}elo") or 0)
                if elo >= 2000 and play.pace.speed == "classical" and not reason:
                    by_player[name, entry.header.tag(side), elo].append((entry, "wb"[colour]))
    found = defaultdict(list)
    for (*_, elo), own in by_player.items():
        if len(own) >= 5:
            text = "".join(f'[Event "Classical"]\n{" ".join(e.words)}\n' for e, _ in own)
            sides = "".join(side for _, side in own)
            if fide := arpad.estimate_strength(pgn=text, side=sides, engine="none").levels[0].fide:
                found[elo // 300].append((fide.estimate - elo, fide.low <= elo <= fide.high))
    for band, rows in sorted(found.items()):
        bias, held = np.mean(rows, 0)
        print(f"FIDE {300 * band} and up: {len(rows)} players, bias {bias:+.0f}, held {held:.0%}")


def cost(folder: Path) -> None:
    text = "[Event".join(
        (folder / "lichess-league-rapid.pgn").read_text("utf-8").split("[Event")[:101]
    )

    def parse() -> None:
        file = io.StringIO(text)
        while chess.pgn.read_game(file):
            pass

    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    ours, theirs = (
        min(seconds(work) for _ in range(5))
        for work in (lambda: arpad.estimate_strength(pgn=text, engine="none"), parse)
    )
    print(f"100 games take {ours:.2f} s, {ours / theirs:.1f} x python-chess's parsing (target 3)")


def report(singles: Group, tens: Sequence[Group], seen: Mapping, wins: Sequence[Sample]) -> None:
    analyses, shipped = data.analyses_of(list(seen), data.stockfish()), model.shipped()
    with_engine = shipped.with_engine(engine.version_of(engine.name_of(data.stockfish())))
    for name, fit, used in (("Moves", shipped.moves, {}), ("Engine", with_engine, analyses)):
        print(f"\n{name}")
        found = {each: evidence(each.play, seen[each], used.get(each)) for each in seen}
        judged = judge(fit, found)
        accuracy(singles, tens, judged, fit)
        natural = [[side] for side in singles if side.sample.source == NATURAL]
        no_clocks = {g[0].sample: found[g[0].sample]._replace(clocks=None) for g in natural}
        row("One game, natural, without its clocks", natural, judge(fit, no_clocks))
        gaps(singles, judged, {s: fit.stronger(*fit.readings(e)) for s, e in found.items()}.get)
        programs(wins, judged)
        false_trends(tens, fit, found)
    odd_phases(tens, judged, analyses)


if __name__ == "__main__":
    shared = Path(sys.argv[1])
    cost(shared)
    over_the_board(shared.parent / "samples/pgn")
    twenties(everyone := data.load(shared))
    scored, groups = data.for_scoring(everyone)
    kinds = machines.STRONG, machines.FEEBLE
    won = [game for kind in kinds for game in machines.match(kind, machines.RANDOM, 100, "test")]
    won += machines.match(machines.STRONG, machines.STRONG, 20, "test")
    every = list(dict.fromkeys([*(side.sample for side in scored), *won]))
    views = network.impressions([each.play.uci for each in every])
    report(scored, groups, dict(zip(every, views, strict=True)), won)
