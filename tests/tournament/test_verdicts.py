"""A norm is missed only where the facts prove it, and achieved only where nothing can undo it."""

import datetime as dt
import random
from dataclasses import replace
from itertools import combinations, product

import pytest

import arpad
from arpad import Book, EventFormat, Game, InputError, PairingSystem, Player, Score, Status
from arpad.events.entrants import SEVERAL_RATINGS
from tests.builders import EXAMPLES, SCORES, event, fide_list, trf, trf_line
from tests.tournament.helpers import ABROAD, ME, field, norm, round_robin, scoring, swiss, unmet

GOOD = scoring(6)
SWISS = EventFormat(PairingSystem.SWISS)


def words(found):
    return " ".join(arpad.explain(found).split())


@pytest.mark.parametrize(
    ("name", "options", "verdict"),
    [
        ("team-rr", {}, "met"),
        ("team-rr-11", {}, "missed"),
        ("team-rr-11", {"system": "swiss"}, "missed"),
        ("scheveningen", {}, "unknown"),
        ("scheveningen", {"system": "swiss"}, "unknown"),
        ("scheveningen", {"approved_format": True}, "met"),
        ("scheveningen", {"date": "2024-02-20"}, "met"),
        ("drr-halfway", {}, "unknown"),
        ("drr10-halfway", {}, "unknown"),
        ("swiss-192", {}, "met"),
        ("fast-classic", {}, "unknown"),
        ("fast-classic", {"fast_classic": True}, "met"),
        ("fast-classic", {"fast_classic": True, "time_control": "44+30"}, "missed"),
        ("fast-classic", {"fast_classic": True, "date": "2025-11-01"}, "missed"),
        ("fast-classic", {"fast_classic": True, "date": "2027-01-01"}, "unknown"),
        ("three-a-day", {}, "missed"),
        ("rr-W-win", {}, "unknown"),
    ],
)
def test_the_reported_cases(shared, name, options, verdict):
    path = shared / f"faults/norms/{name}.trf"
    found = arpad.norms(path, player="Player01", title="IM", kind="ordinary", **options)
    assert found.norms[0].verdict == verdict


def test_women_who_hold_the_im_title_make_wgm_norms(shared):
    found = arpad.norms(shared / "faults/norms/big-open.trf", title="WGM", kind="ordinary")
    made = [each.name[4:7] for each in found.achieved if each.player.title == "IM"]
    assert made == ["029", "035", "041", "047", "053"]


def test_a_list_shows_that_an_im_is_a_wgm_already(write):
    listed = write(
        "list.txt", fide_list((7, "Me", 2300, 10, 1990)).replace("M" + " " * 11, "F   IM   WGM")
    )
    tournament = swiss(field(), GOOD, replace(ME, title="IM", id=7))
    assert [n.title for n in arpad.norms(tournament, player="Me", rating_list=listed).norms] == [
        "GM"
    ]


def test_an_opponent_outside_an_extract_leaves_the_norm_unknown(shared):
    path = shared / "samples/sheets/cr-crosstable-swiss-top150.xlsx"
    (found,) = arpad.norms(path, player="Druska", title="GM", kind="ordinary").norms
    assert unmet(found) == {"Games": "unknown", "Incomplete games": "unknown"}


@pytest.mark.parametrize(
    ("event", "name", "title", "score"),
    [
        ("Winter GMB", "Burke", "GM", 6.5),
        ("Winter GMA", "Wang,K", "IM", None),
        ("Fall GM", "Tang", "GM", None),
        ("Fall GM", "Panjwani", "GM", None),
        ("Summer GMA", "Zierk", "GM", 6.5),
        ("Summer GMB", "Korley", "GM", None),
    ],
)
def test_real_norms_meet_all_but_the_conditions_on_federations(shared, event, name, title, score):
    """As US Chess reported them from Charlotte. The games name no federations."""
    path = shared / "samples/norm-events/charlotte-2017-18.pgn"
    (found,) = arpad.norms(path, event=event, player=name, title=title, kind="ordinary").norms
    assert found.verdict == "unknown"
    assert {c.article for c in found.conditions if c.verdict != "met"} == {"1.4.3", "1.4.4"}
    assert score in (None, found.score)
    assert name != "Burke" or found.performance == 2603


def test_a_real_near_miss(shared):
    path = shared / "samples/norm-events/charlotte-2017-18.pgn"
    (found,) = arpad.norms(path, event="Winter IM", player="Wang,Wesley", title="IM").norms
    assert (found.verdict, found.score_required - found.score) == ("missed", 0.5)


def test_those_on_course_are_told_what_they_need():
    found = arpad.norms(EXAMPLES / "fjord-masters-round-7.trf")
    # Aune ends with an average of 2367, for which the table asks 6 points. He has 5.
    assert (found.chances[0].norm.name, found.chances[0].needed) == ("Aune, Sindre", 1)
    assert "2 rounds to play. The player needs 1 point more." in words(found)
    assert "Near misses" not in words(found)


def test_a_norm_that_wins_cannot_bring_is_missed_already():
    found = norm(swiss(field(2300, 8), scoring(3, 8), more=[pending(2300, 9)]))
    assert (found.verdict, unmet(found)["Performance"]) == ("missed", "missed")
    assert "Performance: at best 2257, and 2450 is needed." in [c.remark for c in found.conditions]


def pending(rating, round):
    opponent = Player(f"P{round}", rating, title="GM", federation="ITA")
    return Game(ME, opponent, None, Status.UNFINISHED, round)


def test_a_swiss_norm_stands_before_later_rounds_but_not_before_an_earlier_one():
    made = swiss(field(), GOOD, stated_format=SWISS, rounds=11)
    assert norm(made).achieved
    games = [replace(game, round=game.round + 1) for game in made.games]
    adjourned = pending(2400, 1)
    waiting = replace(made, games=(adjourned, *games), players=(*made.players, adjourned.black))
    assert norm(waiting).verdict == "unknown"


def test_unpaired_rounds_name_the_opponents_that_it_takes():
    stars = field(2600, 2)
    stars = [replace(each, name=f"Star {n}") for n, each in enumerate(stars)]
    others = [Game(*stars, Score.DRAW, round=1)]

    def chance(score):
        tournament = swiss(field(2300, 7), scoring(score, 7), more=others, stated_format=SWISS)
        found = arpad.norms(tournament, player="Me", title="IM", rounds=9)
        return [(each.needed, each.average) for each in found.chances]

    assert chance(5) == [(1.5, 2300)]  # 6.5 of 9 asks an average of 2284.
    assert chance(4) == [(2, 2411)]  # 6 asks 2325, and (7 * 2300 + 2 * 2411) / 9 rounds to that.
    assert chance(3) == []  # 5 asks 2407, and the strongest two left would give 2367.


def test_without_a_number_of_rounds_the_end_is_assumed_and_said():
    found = arpad.norms(swiss(field(number=7), scoring(5, 7)), kind="ordinary")
    assert "ends after 7 rounds, and does not say how many" in words(found)


@pytest.mark.parametrize("seed", range(40))
def test_a_verdict_before_the_end_holds_however_the_event_ends(seed):
    chance = random.Random(seed)
    rounds, left = chance.choice([9, 10, 11]), chance.choice([1, 2, 3])
    titles = chance.choices(["GM", "IM", "FM", None], k=rounds)
    opponents = field([chance.randrange(2150, 2600) for _ in range(rounds)], titles=["GM", *titles])
    results = chance.choices([0, 0.5, 1], [2, 3, 4], k=rounds - left)
    build = round_robin if seed % 2 else swiss
    system = "round-robin" if seed % 2 else "swiss"
    ends = {
        scores: norm(build(opponents, [*results, *scores]), system=system).achieved
        for scores in product([0, 0.5, 1], repeat=left)
    }
    whole = build(opponents, [*results, *[0] * left])
    games = [
        replace(game, score=None, status=Status.UNFINISHED)
        if (game.round or 0) > len(results)
        else game
        for game in whole.games
    ]
    options = {"player": "Me", "title": "IM", "kind": "ordinary", "system": system}
    found = arpad.norms(replace(whole, games=tuple(games)), **options)
    assert (found.norms[0].verdict == "missed") == (not any(ends.values()))
    assert not found.achieved or all(ends.values())
    enough = [t for t in {*map(sum, ends)} if all(ok for s, ok in ends.items() if sum(s) == t)]
    assert (
        [each.needed for each in found.chances] == [min(enough)] * len(found.chances)
        if enough
        else not found.chances
    )


@pytest.mark.parametrize(
    ("result", "score", "verdict"),
    [(1, 6, "met"), (0, 6, "met"), (0, 5.5, "unknown"), (1, 5, "unknown"), (1, 3, "missed")],
)
def test_a_result_without_moves_matters_only_if_its_readings_differ(result, score, verdict):
    """Against 2400, nine games need 5.5 points, and ten need 6."""
    extra = Game(ME, Player("X", 2400, federation="ITA"), SCORES[result], Status.NO_MOVES, 1)
    played = swiss(field(), scoring(score))
    games = (extra, *(replace(game, round=game.round + 1) for game in played.games))
    assert (
        norm(replace(played, games=games, players=(*played.players, extra.black))).verdict
        == verdict
    )


def test_without_any_rating_nothing_is_proved():
    unrated = swiss(field([None] * 9), GOOD, replace(ME, rating=None))
    assert norm(unrated).verdict == "unknown"
    assert norm(swiss(field([None] * 9), scoring(3), replace(ME, rating=None))).verdict == "missed"


@pytest.mark.parametrize(
    ("days", "by_game", "verdict"),
    [
        ("112233445", False, "met"),
        ("111223344", False, "missed"),
        ("111223344", True, "missed"),
        ("111111111", True, "met"),
    ],
)
def test_rounds_a_day(days, by_game, verdict):
    """A file of games that puts nine rounds on one day gives the day of its making."""
    tournament = swiss(field(), GOOD, by_game=by_game)
    games = (
        replace(g, date=dt.date(2026, 3, 6 + int(n)))
        for g, n in zip(tournament.games, days, strict=True)
    )
    assert norm(replace(tournament, games=tuple(games))).verdict == verdict


def test_too_few_days_prove_too_many_rounds_a_day():
    tournament = swiss(field(), GOOD)
    assert norm(replace(tournament, end=dt.date(2026, 3, 10))).verdict == "missed"
    assert norm(replace(tournament, end=dt.date(2026, 3, 11))).achieved


class TestLongEvents:
    """Five rounds in March and four in April, against 2400s. The average must be 2370."""

    opponents = tuple(replace(p, id=100 + n) for n, p in enumerate(field()))
    days = tuple(dt.date(2026, 3, 7) + dt.timedelta(6 * n) for n in range(9))
    league = swiss(opponents, scoring(5.5), round_dates=days, end=days[-1])

    def april(self, write, rating, title="GM"):
        rows = fide_list(*((p.id, p.name, rating, 10, 1990) for p in self.opponents), month="APR26")
        return write("april.txt", rows.replace("NOR M" + " " * 5, f"NOR M   {title:2}"))

    def test_each_game_takes_its_own_months_list(self, write):
        found = norm(self.league, rating_list=self.april(write, 2333))
        assert (found.achieved, found.ratings) == (True, [2400] * 5 + [2333] * 4)
        assert norm(self.league, rating_list=self.april(write, 2330)).verdict == "missed"

    def test_a_title_counts_only_while_the_list_has_it(self, write):
        found = norm(self.league, rating_list=self.april(write, 2400, title=""))
        assert [game.opponent.title for game in found.games] == ["GM"] * 5 + [None] * 4

    def test_without_the_list_neither_a_hit_nor_a_miss_is_proved(self):
        assert "Give FIDE's list of 2026-04 as" in norm(self.league).conditions[-1].remark
        weaker = swiss(self.opponents, scoring(5), round_dates=self.days, end=self.days[-1])
        assert (norm(self.league).verdict, norm(weaker).verdict) == ("unknown", "unknown")


def test_teams_that_all_meet_have_fixed_pairings(write):
    """Twelve teams of one: the report names no system, but every round counts."""
    whole = round_robin(field(number=11), [*scoring(5.5), 0, 0])
    new = {p: replace(p, number=n) for n, p in enumerate((*whole.players, Player("Reserve")), 1)}
    games = tuple(replace(g, white=new[g.white], black=new[g.black]) for g in whole.games)
    teams = tuple(arpad.Team(f"T{n}", (n, 13) if n == 12 else (n,)) for n in range(1, 13))
    found = arpad.norms(
        replace(whole, players=(*new.values(),), games=games, teams=teams), player="Me", title="IM"
    )
    assert (found.system, found.norms[0].verdict) == ("Team round robin", "missed")


def groups(number, size, start="2026-03-07"):
    """The first group is unrated, and every game is drawn."""
    players = [Player(f"P{g}x{n}", 2000 if g else None) for g in range(number) for n in range(size)]
    pairs = [(a, b, 0.5) for a, b in combinations(players, 2) if a.name[1] != b.name[1]]
    return event(*pairs, start=start)


@pytest.mark.parametrize(("number", "size", "system"), [(2, 5, "Scheveningen"), (4, 3, "Schiller")])
def test_groups_give_no_first_rating_unless_approved(number, size, system, tmp_path):
    def first(tournament, **options):
        book = Book.create(tmp_path / f"{tournament.start}{len(options)}", month="2024-01")
        book.add(tournament, **options)
        in_book = {each.name: each.rating for each in book.live().players}.get("P0x0")
        assert arpad.rate(tournament, **options).player("P0x0").new_rating == in_book
        return in_book

    games = size * (number - 1)
    expected = round((2000 * games + 3600) / (games + 2))
    assert (first(groups(number, size)), first(groups(number, size), approved_format=True)) == (
        None,
        expected,
    )
    assert first(groups(number, size, "2024-02-07")) == 2000
    assert f"do not count in a {system} event" in words(arpad.rate(groups(number, size)))


def test_the_reported_scheveningen_still_rates_the_rated(shared):
    period = arpad.rate(shared / "faults/norms/scheveningen.trf")
    assert (period.player("Player02").new_rating, period.player("Player01").games) == (None, 9)


@pytest.mark.parametrize(
    ("control", "start", "games"),
    [
        ("45+30", "2026-01-01", 1),
        ("45+30", "2026-12-31", 1),
        ("45+30", "2025-09-07", 1),
        ("44+30", "2026-03-07", 0),
        ("45+30", "2025-12-07", 0),
        ("45+30", "2024-03-07", 0),
        ("45+30", "2027-01-01", 0),
    ],
)
def test_fast_classic_keeps_to_its_rate_of_play_and_its_dates(control, start, games, tmp_path):
    tournament = event(
        (Player("Top", 2500), Player("Other", 2400), 1), control=control, start=start
    )
    period = arpad.rate(tournament, fast_classic=True)
    assert (period.player("Top").games, "apply after all" in words(period)) == (games, not games)
    book = Book.create(tmp_path / "book", month="2024-01")
    if games:
        assert book.add(tournament, fast_classic=True).receipts
    else:
        with pytest.raises(InputError, match="cannot be rated as fast classic"):
            book.add(tournament, fast_classic=True)


def test_a_report_with_teams_but_no_list_of_them_is_a_team_event(write):
    lines = (
        trf_line(1, "A", 2000, "   3 w 1"),
        trf_line(2, "B", 2000),
        trf_line(3, "C", 2000, "   1 b 0"),
    )
    found = arpad.norms(write("a.trf", trf("082 10", "092 Round robin", *lines)))
    assert (found.system, found.setting.rounds) == ("Team round robin", 9)


def test_an_arbiter_sees_one_required_score_and_no_floor_among_the_conditions(run):
    text = run("norms", EXAMPLES / "fjord-masters.trf", "--player", "Aune", "--title", "IM").stdout
    assert "Dahl, Mats, is rated 1990, and counts as 2050" in " ".join(text.split())
    assert "3.5" not in text
    assert (
        "missed by 28"
        in run("norms", EXAMPLES / "fjord-masters.trf", "--player", "Virtanen").stdout
    )


def test_a_round_that_a_file_of_games_lacks_proves_no_miss():
    whole = swiss(field(), GOOD, by_game=True)
    gap = replace(whole, games=(*whole.games[:4], *whole.games[5:]))
    assert unmet(norm(gap)) == {"Games": "unknown", "Rounds without a game": "unknown"}
    assert norm(replace(gap, by_game=False)).verdict == "missed"
    longer = swiss(field(number=10), [0, *GOOD], by_game=True)
    found = arpad.norms(replace(longer, games=longer.games[1:]), player="Me", title="IM")
    assert found.achieved
    assert "nothing for round 1, so no game is assumed there" in words(found)


def test_a_file_of_games_need_not_have_reached_the_last_round():
    early = swiss(field(number=7), scoring(5, 7), by_game=True)
    assert (norm(early).verdict, norm(early, rounds=7).verdict) == ("unknown", "missed")
    assert "--rounds" not in words(arpad.need_in(early, "Me", [2400, 2400], norm="IM"))


def test_teams_of_no_stated_system_may_be_a_round_robin():
    league = swiss(field(number=11), [*scoring(5.5), 0, 0], stated_format=EventFormat(teams=True))
    assert unmet(norm(replace(league, team_count=12))) == {"System": "unknown"}
    assert norm(replace(league, team_count=12), system="swiss").achieved
    assert norm(replace(league, team_count=180)).achieved


def test_a_large_swiss_is_exempt_only_once_it_is_over():
    guests = [Player(f"G{n}", 2300, title="IM", federation=ABROAD[n]) for n in range(20)]
    games = [
        Game(guests[n], guests[10 + (n + r) % 10], Score.DRAW, round=r)
        for r in range(1, 10)
        for n in range(10)
    ]
    at_home = swiss(field(federations=["NOR"] * 9), GOOD, more=games, stated_format=SWISS)
    assert [norm(at_home, host="NOR", rounds=n).verdict for n in (9, 11)] == ["met", "unknown"]


def test_an_opponent_with_two_ratings_leaves_the_norm_unknown():
    tournament = swiss(field(), GOOD, by_game=True)
    doubted = replace(tournament, doubts=((tournament.players[1], SEVERAL_RATINGS),))
    assert unmet(norm(doubted)) == {"Ratings at each game": "unknown"}


def test_no_score_is_promised_to_a_player_who_cannot_reach_nine_games():
    tournament = swiss(field(number=8), ["H", *scoring(5.5, 7)], stated_format=SWISS, rounds=9)
    assert [each.needed for each in arpad.norms(tournament, player="Me", title="IM").chances] == [
        None
    ]
