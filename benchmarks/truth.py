"""Compare Arpad with the figures that FIDE published.

Usage: python -m benchmarks.truth FOLDER
"""

import csv
import datetime as dt
import sys
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import arpad

Row = dict[str, str]

GROUPS = {
    "Standard periods, 2025-2026": "PM",
    "Standard periods of top players, 2008-2025": "HGCR",
    "Rapid and blitz periods, 2012-2016": "B",
}
RAW = "blitz-2013-02", "rapid-2013-07", "rapid-2013-11", "blitz-2014-07", "standard-2026-03"
RATED_LATE = "blitz-2013-02", "rapid-2013-11"


class Comparison(NamedTuple):
    case: str
    ours: Sequence[object]
    published: Sequence[object]
    reproducible: bool

    @property
    def matches(self) -> bool:
        return self.ours == self.published


def _rows(folder: Path, name: str) -> list[Row]:
    with (folder / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _grouped(rows: list[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def _opponent(game: Row) -> int:
    """FIDE shows a limited gap as 400. The real opponent is further off, by an unknown amount."""
    own, shown = int(game["own_rating"]), int(game["opponent_rating"])
    return own + 2 * (shown - own) if game["opponent_rating_kind"] == "clamped" else shown


def _calculate(case: Row, events: list[list[Row]], corrected: bool) -> arpad.Calculation:
    return arpad.calculate_period(
        [
            arpad.Event(
                games[0]["own_rating"],
                [(_opponent(game), game["score"]) for game in games],
                # The list's K where it is known, so that the 700 rule is Arpad's work.
                k=int(case["published_k"] or games[0]["k_used"]),
                date=games[0]["event_start"],
            )
            for games in events
        ],
        type=case["rating_type"],
        base=None if corrected or not case["previous_rating"] else int(case["previous_rating"]),
    )


def _periods(folder: Path) -> list[tuple[Row, list[list[Row]]]]:
    games = _grouped(_rows(folder, "period_games"), "case_id")
    return [
        (case, sorted(events.values(), key=lambda event: event[0]["event_start"]))
        for case in _rows(folder, "periods")
        if (events := _grouped(games[case["case_id"]], "event_id"))
    ]


def periods(folder: Path, corrected: bool = False) -> list[Comparison]:
    """Each period's outcome, from the previous list's rating or from FIDE's corrected one."""
    comparisons = []
    for case, events in _periods(folder):
        result = _calculate(case, events, corrected)
        figures = {
            "published_rating": result.new_rating,
            "published_change": result.rounded_change,
            "published_sum": result.change,
        }
        if case["published_rating"]:
            del figures["published_change"]  # It is only the difference of two lists.
        known = {name: ours for name, ours in figures.items() if case[name]}
        published = [Decimal(case[name]) for name in known]
        reproducible = case["reproducible"] == "yes"
        comparisons.append(Comparison(case["case_id"], [*known.values()], published, reproducible))
    return comparisons


def games(folder: Path) -> list[Comparison]:
    """Score less expectation, for each game where FIDE printed it."""
    comparisons = []
    for case, events in _periods(folder):
        rows = [game for event in events for game in event]
        for row, game in zip(rows, _calculate(case, events, False).working, strict=True):
            if row["published_delta"]:
                assert game.score is not None
                assert game.expected is not None
                ours, published = game.score - game.expected, Decimal(row["published_delta"])
                comparisons.append(Comparison(case["case_id"], [ours], [published], True))
    return comparisons


def first_ratings(folder: Path) -> list[Comparison]:
    games = _grouped(_rows(folder, "first_rating_games"), "case_id")
    comparisons = []
    for case in _rows(folder, "first_ratings"):
        rows = games[case["case_id"]]
        results = [(row["opponent_rating"], row["score"]) for row in rows]
        ours = arpad.calculate(None, results, date=rows[0]["event_start"]).new_rating
        comparisons.append(
            Comparison(case["case_id"], [ours], [int(case["published_rating"])], True)
        )
    return comparisons


def tournaments(folder: Path) -> list[Comparison]:
    """Whole events through `rate`. A player who had another event is compared on this one's."""
    entries = _grouped(_rows(folder, "tournament_players"), "tournament_id")
    results = _grouped(_rows(folder, "tournament_games"), "tournament_id")
    comparisons = []
    for event in _rows(folder, "tournaments"):
        name = event["tournament_id"]
        players = {
            id: arpad.Player(id, int(row["rating"]), int(id), int(row["k"]))
            for row in entries[name]
            if (id := row["player_id"])
        }
        played = tuple(
            arpad.Game(players[row["white"]], players[row["black"]], arpad.Score(int(100 * score)))
            for row in results[name]
            for score in [Decimal(row["white_score"])]
        )
        start = dt.date.fromisoformat(event["start"])
        tournament = arpad.Tournament(name, tuple(players.values()), played, start)
        period = arpad.rate(tournament, type=event["rating_type"])
        for row in entries[name]:
            result = period.player(row["player_id"])
            ours: list[object] = []
            published: list[object] = []
            if row["published_event_change"]:
                ours.append(result.change)
                published.append(Decimal(row["published_event_change"]))
            if not Decimal(row["other_events_change"]):
                ours += [result.new_rating, result.games]
                published += [int(row["published_rating"]), int(row["published_games"])]
            comparisons.append(Comparison(name, ours, published, row["reproducible"] == "yes"))
    return comparisons


def end_to_end(folder: Path) -> list[Comparison]:
    """A folder's games with its lists, against the list that the folder is named after.

    A player is compared if that list counts as many games as the files give them, since the others
    played elsewhere too. Where the list counts no games, everyone who played is compared.
    """
    kind, month = folder.name.split("-", 1)
    lists = [arpad.read_list(path) for path in sorted(folder.glob("*.txt"))]
    (answer,) = (each for each in lists if str(each.month) == month)
    period = arpad.rate(
        sorted(folder.glob("*.pgn")),
        rating_list=[each for each in lists if each is not answer],
        on_list=month if folder.name in RATED_LATE else None,
    )
    listed = {
        each.player.id: each.standing(arpad.RatingType(kind), arpad.RatingType(kind))
        for each in answer.entries
    }
    counted = any(each and each.games for each in listed.values())
    return [
        Comparison(f"{folder.name} {result.id}", [result.new_rating], [published.rating], False)
        for result in period.players
        if (published := listed.get(result.id)) and published.rating and result.games
        if published.games == result.games or not counted
    ]


def main(folder: Path) -> None:
    listed = periods(folder)
    groups = {name: [c for c in listed if c.case[0] in ids] for name, ids in GROUPS.items()}
    groups |= {
        "All periods": listed,
        "Players in whole events": tournaments(folder),
        "First ratings": first_ratings(folder),
        "Single games": games(folder),
        "Further rapid and blitz periods, 2012-2016": periods(folder / "wide"),
        **{f"From files to the list: {name}": end_to_end(folder / "raw" / name) for name in RAW},
    }
    for name, group in groups.items():
        matched = sum(comparison.matches for comparison in group)
        print(f"{name:45} {matched:5} of {len(group):5}  {matched / len(group):6.1%}")
    print("\nMisses (ours, FIDE's):")
    for plain, corrected in zip(listed, periods(folder, corrected=True), strict=True):
        if not plain.matches:
            why = "matches from FIDE's corrected rating" if corrected.matches else ""
            ours, published = plain.ours[0], plain.published[0]
            print(f"  {plain.case:5} {ours} {published} {why}".rstrip())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
