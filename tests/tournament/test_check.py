"""Each kind of problem, planted in a sound report."""

import json

import pytest

import arpad
from arpad import Book
from tests.builders import EXAMPLES, fide_list, pgn_game

DATES = "132" + " " * 88
SOUND = f"""012 Spring Open
022 Bergen
032 NOR
042 2026/03/07
052 2026/03/08
062 4
072 4
102 Lund, Eva 1500009
122 90+30
{DATES}26/03/07  26/03/07  26/03/08
222 5400+30
001    1 m IM Ash, Ann                          2410 NOR     1500001 1990/01/01  2.5    1\
     4 w 1     2 b =     3 w 1
001    2 m    Bay, Bob                          2100 NOR     1500002 1991/01/01  2.0    2\
     3 w 1     1 w =     4 b =
001    3 m    Cole, Cy                          1900 NOR     1500003 1992/01/01  1.0    3\
     2 b 0     4 w 1     1 b 0
001    4 m    Dunn, Di                          1700 NOR     1500004 1993/01/01  0.5    4\
     1 b 0     3 b 0     2 w =
"""


def changed(*changes):
    text = SOUND
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return arpad.Upload("open.trf", text.encode())


def found(report, **options):
    return [(p.severity, p.line, p.message) for p in arpad.check(report, **options).problems]


def test_a_sound_report_has_no_problem_and_gets_no_promise(run, write):
    result = run("check", write("open.trf", SOUND))
    assert (result.exit_code, result.stderr) == (0, "")
    assert "No problem was found. This check does not promise" in result.stdout


@pytest.mark.parametrize(
    ("changes", "severity", "line", "words"),
    [
        (("022 Bergen\n", ""), "warning", None, "city (record 022)"),
        (("102 Lund, Eva 1500009", "102"), "warning", None, "chief arbiter"),
        (("062 4", "062 5"), "error", 6, "5 players, but 4"),
        (("072 4", "072 3"), "warning", 7, "3 players are rated, but 4"),
        ((" 2.0 ", " 1.5 "), "error", 13, "given as 1.5, but the results add up to 2"),
        (("052 2026/03/08", "052 2026/03/01"), "error", 5, "before the first day"),
        (("052 2026/03/08", "052 2026/13/08"), "error", 5, "is not a date"),
        (("26/03/07  26/03/08", "26/03/08  26/03/07"), "error", 10, "round 3 is dated 2026-03-07"),
        (("  26/03/08", "  26/03/09"), "error", 10, "outside the event"),
        (("  26/03/08", ""), "warning", 10, "2 dates for 3 rounds"),
        (("  26/03/08", "  26/03/07"), "warning", 10, "norms allow two rounds a day"),
        (("4 w 1     2 b", "4 b 1     2 b"), "error", 12, "colour of round 1"),
        (
            ("1 b 0     3 b 0", "1 b =     3 b 0", " 0.5 ", " 1.0 "),
            "error",
            12,
            "result of round 1",
        ),
        (("1 b 0     3 b 0", "          3 b 0"), "error", 15, "whose own line lacks that game"),
        (("1 b 0     3 b 0", "1 b       3 b 0"), "error", 15, "has no result for it"),
        (("1 b 0     3 b 0", "1 b Q     3 b 0"), "error", 15, "unknown result"),
        (
            (
                "4 w 1     2 b",
                "4 w       2 b",
                "1 b 0     3 b 0",
                "1 b       3 b 0",
                "2.5    1",
                "1.5    2",
                "2.0    2",
                "2.0    1",
            ),
            "warning",
            12,
            "has no result",
        ),
        (("1500002", "1500001"), "error", 13, "is on two players"),
        (("1500002", "       "), "warning", 13, "no FIDE id"),
        (("2100 NOR", "2100 XQZ"), "warning", 13, "'XQZ' is not one of FIDE's codes"),
        (("032 NOR", "032 Norway"), "warning", 3, "host federation"),
        (("1991/01/01", "  91/01/01"), "warning", 13, "no full year"),
        (("2 w =\n", "2 w =  0000 - -\n"), "error", 15, "nobody is paired after round 3"),
        (("2.5    1", "2.5    3"), "warning", 14, "ranks do not follow"),
        (
            ("  26/03/08", "  26/03/07", "122 90", "122 100", "222 5400", "222 6000"),
            "error",
            10,
            "at most 2 a day",
        ),
        (("122 90+30", "122 60+30"), "error", 11, "122 gives 90 minutes"),
        (("122 90", "142 2\n122 90"), "error", 9, "2 rounds, but 3 are paired"),
        (("042 2026", "042 2025"), "warning", 10, "Check the event's first and last day"),
        (("  26/03/08", "  26/03/38"), "warning", 10, "round 3, '26/03/38', is not a date"),
        (("1991/01/01", "2031/01/01"), "warning", 13, "year of birth is 2031"),
        (("2100 NOR", "2100    "), "warning", 13, "no federation"),
        (("1700 NOR", " 170 NOR"), "warning", 15, "too low or too high"),
        (("m IM", "mWIM"), "warning", 12, "as a man, and as a WIM"),
        (
            ("122 90+30", "122 60+30", "222 5400+30", "222 3600+30"),
            "error",
            11,
            "3 games cannot be rated",
        ),
    ],
)
def test_one_fault_is_one_problem(changes, severity, line, words):
    (problem,) = found(changed(*changes))
    assert problem[:2] == (severity, line)
    assert words.lower() in problem[2].lower()


def test_every_problem_comes_at_once_from_a_file_that_rate_refuses(run, write):
    report = changed(
        *("062 4", "062 6", "4 w 1     2 b", "4 b 1     2 b", "1500003", "1500002"),
        *("2100 NOR", "2100 XQZ", " 0.5 ", " 3.0 ", "052 2026/03/08", "052 2025/03/08"),
    )
    path = write("open.trf", report.data)
    assert run("rate", path).exit_code == 1
    result = run("check", path, "--format", "json")
    problems = [(each["severity"], each["line"]) for each in json.loads(result.stdout)["problems"]]
    assert problems == [*(("error", line) for line in (5, 6, 12, 14, 15)), ("warning", 13)]
    assert result.exit_code == 1


def test_a_repeated_start_number_does_not_hide_the_rest():
    problems = found(changed("001    4", "001    3", "062 4", "062 9"))
    assert {6, 15} <= {line for severity, line, _ in problems if severity == "error"}


@pytest.mark.parametrize("content", [b"", b"\0\1\2" * 99, b"name,rating\nAnn,1500\n"])
def test_a_file_that_is_no_report_is_one_error(content):
    assert [each[0] for each in found(arpad.Upload("x", content))] == ["error"]


@pytest.mark.parametrize(
    "changes",
    [
        (
            "122",
            "162  W 3.0    D 1.0\n122",
            " 2.5 ",
            " 7.0 ",
            " 2.0 ",
            " 5.0 ",
            " 1.0    3",
            " 3.0    3",
            " 0.5 ",
            " 1.0 ",
        ),
        ("122", "142 4\n122", "2 w =\n", "2 w =  0000 - H\n"),
        ("122", "142 4\n122", "2 w =\n", "2 w =  0000 - H\n", " 0.5 ", " 1.0 "),
    ],
    ids=["three for a win", "a bye ahead", "a bye ahead that is counted"],
)
def test_points_may_follow_the_reports_own_scoring(changes):
    assert found(changed(*changes)) == []


@pytest.mark.parametrize(
    ("control", "rounds", "severity"),
    [
        ("90+30", 3, "warning"),
        ("90+30", 4, "warning"),
        ("60+30", 4, None),
        ("15+10", 15, None),
        ("15+10", 16, "error"),
        ("3+2", 31, "error"),
    ],
)
def test_rounds_a_day(control, rounds, severity):
    """Four rounds of standard chess on one date show only that the file's dates are rough."""
    games = (pgn_game("Ash", f"O{n}", Round=n + 1, TimeControl=control) for n in range(rounds))
    report = arpad.Upload("a.pgn", "".join(games).encode())
    assert [p[0] for p in found(report) if "a day" in p[2]] == [severity] * bool(severity)


@pytest.mark.parametrize(
    ("other", "round", "alike"),
    [("Lindqvst, Saga", 2, True), ("Lindqvst, Saga", 1, False), ("Lindgren, Saga", 2, False)],
)
def test_names_that_may_be_one_person(other, round, alike):
    games = pgn_game("Lindqvist, Saga", "Ash", Round=1) + pgn_game(other, "Bay", Round=round)
    problems = found(arpad.Upload("a.pgn", games.encode()))
    assert any("may be one person" in each[2] for each in problems) == alike


def test_a_player_with_two_opponents_in_one_round():
    games = pgn_game("Ash", "Bay", Round=1) + pgn_game("Ash", "Cole", Round=1)
    errors = arpad.check(arpad.Upload("a.pgn", games.encode())).errors
    assert [(each.line, each.cause) for each in errors] == [
        (10, "'Ash' has another pairing in round 1, on line 1")
    ]


def test_a_list_shows_what_differs(write):
    listed = fide_list(
        (1500001, "Ash, Ann", 2410, 10, 1990),
        (1500002, "Bay, Robert", 2100, 20, 1991),
        (1500003, "Cole, Cy", 1910, 20, 1982),
        (1500004, "Zhou, Wei", 2300, 20, 1993),
    )
    problems = found(changed(), rating_list=write("list.txt", listed))
    assert [(*each[:2], each[2].partition(". ")[0]) for each in problems] == [
        ("error", 15, "The id 1500004 of 'Dunn, Di' is that of 'Zhou, Wei' on the list"),
        ("warning", 12, "The title of 'Ash, Ann' is IM, and the list has none"),
        ("warning", 13, "'Bay, Bob' is called 'Bay, Robert' on the list"),
        ("warning", 14, "The year of birth of 'Cole, Cy' is 1992, and the list has 1982"),
        ("warning", 14, "The rating of 'Cole, Cy' is 1900, and the list has 1910"),
    ]


def test_another_months_list_is_not_compared_for_ratings(write):
    listed = write("list.txt", fide_list((1500003, "Cole, Cy", 1910, 20, 1992), month="MAY26"))
    result = arpad.check(changed(), rating_list=listed)
    assert not any("rating of" in each.cause for each in result.problems)
    assert any("were not compared" in note for note in result.notes)


@pytest.mark.parametrize(
    ("changes", "points"),
    [
        ((), False),
        (("022 Bergen\n", "", "2100 NOR", "2100 XQZ"), False),
        ((" 2.0 ", " 1.5 "), True),
    ],
)
def test_rate_and_the_book_point_to_it_only_for_what_bears_on_the_result(
    run, write, tmp_path, changes, points
):
    path, book = (
        write("open.trf", changed(*changes).data),
        Book.create(tmp_path / "b", month="2026-03"),
    )
    assert run("rate", path).stderr.count("`arpad check`") == points
    assert run("book", "add", path, "--book", book.path).stderr.count("`arpad check`") == points
    assert "arpad check" not in run("check", path).stderr


def test_the_untidy_report(shared):
    problems = arpad.check(shared / "faults/norms/untidy-report.trf")
    assert [each.line for each in problems.errors] == [4, 5, 10]
    assert [each.line for each in problems.warnings if "XQZ" in each.cause] == [14]


def test_most_real_reports_have_only_warnings(shared):
    """The others have a wrong count, a date outside the event, or points that do not add up."""
    with_errors = {path.stem for path in shared.glob("samples/trf/*") if arpad.check(path).errors}
    assert with_errors == {
        "ascid-primavera-2-2026",  # Too fast for its players of 1800.
        "galway-major-2011",
        "gelendzhik-2016",
        "stockholm-seniors-3-2017-rr",
        "stockholm-seniors-4-2017-rr",
    }


def test_several_files_are_told_apart(run):
    text = run("check", EXAMPLES / "harbour-open.trf", EXAMPLES / "fjord-masters.trf").stdout
    assert "harbour-open.trf, lines 10 to 17" in " ".join(text.split())


def test_a_game_that_has_lost_its_opponents():
    problems = found(
        changed("   4 w 1     2 b", "0000 w 1     2 b", "   1 b 0     3 b", "0000 b 0     3 b")
    )
    assert [each[:2] for each in problems] == [("error", 12), ("error", 15)]


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ({"result": "0-1"}, "has this game with another result"),
        ({"Round": 2, "black": "Cole", "WhiteElo": 2058}, "Give one rating in every game"),
        ({"Round": 2, "black": "Cole", "WhiteFideId": 71}, "may be one person"),
    ],
)
def test_slips_in_a_file_of_games(second, words):
    first = {"white": "Ash", "black": "Bay", "Round": 1, "WhiteElo": 2508, "WhiteFideId": 17}
    report = arpad.Upload("a.pgn", (pgn_game(**first) + pgn_game(**first | second)).encode())
    assert sum(words in each[2] for each in found(report)) == 1
