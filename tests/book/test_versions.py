"""The same event twice, and changed reports."""

import itertools

import pytest

from arpad import Answer, ConsentError, InputError
from tests.book.helpers import figures, play, ratings
from tests.builders import EXAMPLES, HARBOUR, pgn_game

FOUR = [(name, 1800) for name in ("Ann", "Bob", "Cy", "Di")]
ROUNDS = [
    ["1,Ann,Bob,1-0", "1,Cy,Di,1-0"],
    ["2,Ann,Cy,1-0", "2,Bob,Di,1-0"],
    ["3,Di,Ann,0-1", "3,Bob,Cy,1-0"],
]
ALL = [row for round in ROUNDS for row in round]
CORRECTED = ["1,Ann,Bob,0-1", *ALL[1:]]


def table(rows, day="2025-03-08", event="Open"):
    return "date,event,round,white,black,result\n" + "".join(f"{day},{event},{r}\n" for r in rows)


def loose(*rows):
    """Games of no event and no round, each with its day in March."""
    return "date,white,black,result\n" + "".join(f"2025-03-{row}\n" for row in rows)


def outcomes(added):
    return [receipt.outcome for receipt in added.receipts]


def games(book):
    return [event.games for event in book.events()]


@pytest.mark.parametrize(
    "saved",
    [
        table(ALL),
        table(ALL[::-1]).replace(",", ";").replace("\n", "\r\n").upper(),
        table(ALL, day="8 March 2025", event=""),
        "".join(pgn_game(*row.split(",")[1:], Date="2025.03.08", Round=row[0]) for row in ALL),
    ],
    ids=["copy", "retyped", "unnamed", "pgn"],
)
def test_the_same_games_change_nothing(start, write, saved):
    book = start(*FOUR)
    book.add(write("open.csv", table(ALL)))
    before = book.path.read_bytes()
    assert outcomes(book.add(write("again.txt", saved))) == ["unchanged"]
    assert book.path.read_bytes() == before


def test_twice_in_one_command(start, write):
    copy = write("copy.trf", HARBOUR.read_text("utf-8").replace("\n", "\r\n"), "cp1252")
    assert outcomes(start(month=None).add(HARBOUR, copy)) == ["added", "unchanged"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (table(ALL[:2]), table(ALL[:2]) + table(ALL[2:], day="2025-03-15").partition("\n")[2]),
        (table([*ALL[:5], "3,Bob,Cy,*"]), table(ALL)),
        (table([*ALL[:4], "3,Bob,Ann,*"], day="2025-03-08"), table(ALL)),
        (
            loose("08,Ann,Bob,1-0"),
            loose(*(f"{day},Ann,Bob,1-0" for day in ("07", "08", *"9999"))).replace("-9", "-09"),
        ),
        (
            loose("08 15:00:00,Ann,Bob,1-0"),
            loose(*(f"08 1{hour}:00:00,Ann,Bob,1-0" for hour in range(6))),
        ),
    ],
    ids=["more rounds", "a result", "paired anew", "rematches", "earlier that day"],
)
def test_a_report_that_only_adds_extends_its_event(start, write, first, second):
    book = start(*FOUR)
    book.add(write("first.csv", first))
    assert (outcomes(book.add(write("second.csv", second))), games(book)) == (["extended"], [6])


UNNAMED_QUAD = table(ALL, event="")
CONFLICTS = {
    "a result": (table(ALL), table(CORRECTED), "round 1, Ann - Bob 1-0 is now 0-1"),
    "a forfeit": (table(ALL), table(["1,Ann,Bob,+/-", *ALL[1:]]), "is now 1-0 (forfeit)"),
    "half a point": (table(ALL), table(["1,Ann,Bob,½-0", *ALL[1:]]), "is now 1/2-0"),
    "a result taken back": (table(ALL), table(["1,Ann,Bob,*", *ALL[1:]]), "is now no result"),
    "an older file": (table(ALL[:4]), table(ALL[:3]), "1 game dropped (round 2, Bob - Di 1-0)"),
    "one round": (table(ALL), table(ROUNDS[2]), "4 games dropped"),
    "overlapping rounds": (table(ALL[:3]), table(ALL[2:]), "2 games dropped"),
    "an opponent": (table(ALL), table(["1,Ann,Eve,1-0", *ALL[1:]]), "1 game added"),
    "every opponent": (table(ALL[:2]), table(["1,Ann,Cy,1-0", "1,Bob,Di,1-0"]), "2 games dropped"),
    "a day later": (table(ALL), table(CORRECTED, day="2025-03-09"), "6 games moved"),
    "a month later": (table(ALL[:1]), table(ALL[:1], day="2025-04-08"), "2025-03-08 to 2025-04-08"),
    "unnamed, a month later": (UNNAMED_QUAD, UNNAMED_QUAD.replace("-03-", "-04-"), "6 games moved"),
    "another name": (table(ALL[:1]), table(ALL[:1], event="Cup"), "name Open -> Cup"),
    "a name and a result": (table(ALL), table(CORRECTED, event="Open (corrected)"), "is now 0-1"),
    "a name and a day": (table(ALL), table(ALL, "2025-03-10", "Cup"), "name Open -> Cup"),
    "among other games": (table(ALL[:2]), UNNAMED_QUAD, "only Open is named"),
    "morning and evening": (loose("03,Ann,Bob,1-0"), loose("03,Ann,Bob,0-1"), "is now 0-1"),
    "a return game": (loose("03,Ann,Bob,1-0"), loose("03,Bob,Ann,0-1"), "is now Bob - Ann 0-1"),
    "two legs": (
        loose("03,Ann,Bob,1-0", "03,Cy,Di,1-0"),
        loose("03,Bob,Ann,1-0", "03,Di,Cy,1/2-1/2"),
        "Cy - Di 1-0 is now Di - Cy 1/2-1/2",
    ),
    "one game of an earlier round": (
        table(ROUNDS[0]),
        table([ALL[0], *ALL[2:]], day="2025-03-22"),
        "1 game dropped",
    ),
    "a date put right in a growing table": (
        loose(*(f"24,{row[2:]}" for row in ALL[:4])),
        loose(*(f"04,{row[2:]}" for row in ALL[:4]), *(f"11,{row[2:]}" for row in ALL[4:])),
        "4 games moved",
    ),
    "other moves": (
        pgn_game("Ann", "Bob", Date="2025.03.08"),
        pgn_game("Ann", "Bob", moves="1. d4 d5", Date="2025.03.08"),
        "Ann - Bob 1-0 has another time, address or moves",
    ),
    "another time": (
        loose("03 10:15:00,Ann,Bob,1-0"),
        loose("03 19:40:00,Ann,Bob,1-0"),
        "has another time",
    ),
    "an only opponent": (loose("03,Ann,Bob,1-0"), loose("03,Ann,Cy,1-0"), "1 game dropped"),
    "one night in both": (
        loose("03,Ann,Bob,1-0", "03,Cy,Di,1-0", "10,Ann,Cy,1-0"),
        loose("10,Ann,Cy,1-0", "17,Ann,Di,1-0", "17,Bob,Cy,1-0"),
        "2 games dropped",
    ),
}


@pytest.mark.parametrize(("first", "second", "shown"), CONFLICTS.values(), ids=CONFLICTS)
def test_any_other_version_is_shown_and_needs_consent(start, write, first, second, shown):
    book, right = start(*FOUR), start(*FOUR)
    (was,) = book.add(write("results.csv", first)).receipts
    before, report = book.path.read_bytes(), write("results.csv", second)
    with pytest.raises(ConsentError, match=r"results.csv.*replaces='1'.*new=True") as refusal:
        book.add(report)
    assert shown in str(refusal.value)
    assert book.path.read_bytes() == before

    (alone,) = right.add(report).receipts
    (receipt,) = book.add(report, replaces=1).receipts
    assert (receipt.outcome, receipt.event.number) == ("replaced", 1)
    assert shown in book.log()[-1].text
    assert ratings(book.live()) == ratings(right.live())
    assert outcomes(book.add(report)) == ["unchanged"]

    book.undo()
    book.add(report, ask=lambda conflict: Answer.NEW)
    assert games(book) == [was.event.games, alone.event.games]
    assert outcomes(book.add(report)) == ["unchanged"]


def test_the_question_names_a_game_that_another_event_has(start, write):
    book = start(*FOUR)
    book.add(write("league.csv", table(ALL)), write("club.csv", loose("20,Ann,Di,1-0")))
    with pytest.raises(ConsentError, match=r"repeats 1 of that event's 6 pairings \(Ann - Bob 1-0"):
        book.add(write("club.csv", loose("20,Ann,Di,1-0", "08,Ann,Bob,1-0", "21,Cy,Di,1-0")))


def test_the_name_of_the_file_makes_no_difference(start, write):
    book = start(*FOUR)
    book.add(write("cup.csv", table(ALL)))
    for name in ("cup.csv", "cup-older.csv"):
        with pytest.raises(ConsentError):
            book.add(write(name, table(ALL[:-1])))


def test_the_original_does_not_undo_its_correction_unasked(start):
    book = start(month="2026-03")
    book.add(HARBOUR)
    book.add(EXAMPLES / "book/harbour-open-corrected.trf", replaces="Harbour")
    with pytest.raises(ConsentError, match="0-1 is now 1/2-1/2"):
        book.add(HARBOUR)


@pytest.mark.parametrize("options", [{"type": "rapid"}, {"date": "2026-04-10"}])
def test_an_option_makes_no_second_copy(start, options):
    book = start(month="2026-03")
    book.add(HARBOUR)
    for report in (HARBOUR, EXAMPLES / "book/harbour-open-corrected.trf"):
        with pytest.raises(ConsentError):
            book.add(report, **options)


def test_a_copy_with_every_name_spelt_otherwise_is_noticed(start):
    book = start(("Berg, Anna", 1800), ("Dahl, Carl", 1800))
    book.add(play("2025-03-08", ("Berg, Anna", "Dahl, Carl", 1)))
    with pytest.raises(ConsentError, match="Berg, Anna -> Berg, A"):
        book.add(play("2025-03-08", ("Berg, A.", "Dahl, C.", 1)))


def test_other_events_need_no_answer(start, write):
    book = start(*FOUR)
    files = {
        "open": table(ALL[:2]),
        "next round": table(ALL[2:4]),
        "other section": table(["1,Eve,Fay,1-0"]),
        "next week": table(ALL[:2], day="2025-03-15", event="Cup"),
        "next month": table(ALL[4:], day="2025-04-08"),
        "next edition": table([ALL[0], "1,Cy,Eve,1-0", "1,Di,Fay,1-0"], day="2025-05-08"),
        "club night": loose("20,Ann,Bob,1-0"),
        "the night after": loose("27,Ann,Bob,1-0"),
    }
    for name, content in files.items():
        assert outcomes(book.add(write(f"{name}.csv", content))) == ["added"]


def test_restoring_does_not_double_an_event_that_was_added_with_another_date(start, write):
    book = start(*FOUR)
    book.add(write("open.csv", table(ALL)))
    book.remove(1)
    book.add(write("open.csv", table(ALL, day="2025-04-08")))
    with pytest.raises(InputError, match="event 2 may now hold games of event 1"):
        book.restore(1)


def test_a_spelling_that_the_book_knows_needs_no_answer(start, write):
    book = start(*FOUR)
    book.add(write("open.csv", table(["1,Anne,Bob,1-0"])))
    book.merge("Anne", "@1")
    assert outcomes(book.add(write("open.csv", table(ALL)))) == ["extended"]


def test_an_answer_is_obeyed_beside_the_report_that_the_book_has(start, write):
    book, files = start(*FOUR), [write(f"{n}.csv", table(ALL[:n])) for n in (4, 3)]
    book.add(files[0])
    book.add(files, replaces=1)
    assert games(book) == [3]


def test_a_weekends_rapid_and_blitz_may_share_a_few_pairings(start, write):
    book = start(*FOUR)
    book.add(write("rapid.csv", table(ALL, event="Festival")), type="rapid")
    blitz = table([ALL[0], "1,Eve,Fay,1-0", "2,Ann,Eve,1-0", "2,Bob,Fay,1-0"], event="Festival")
    assert outcomes(book.add(write("blitz.csv", blitz), type="blitz")) == ["added"]


def test_a_postponed_game_may_come_in_a_file_of_its_own(start, write):
    book = start(*FOUR)
    book.add(write("first.csv", table([ALL[0], "1,Cy,Di,*"])))
    book.add(write("second.csv", table([ALL[1]])))
    assert games(book) == [1, 1]
    book.add(write("whole.csv", table(ALL[:2])))
    assert games(book) == [2]


def test_the_whole_report_takes_in_its_rounds(start, write):
    book = start(*FOUR)
    weekly = [table(rows, day=f"2025-03-{10 + 7 * n}") for n, rows in enumerate(ROUNDS)]
    book.add([write(f"{n}.csv", text) for n, text in enumerate(weekly)])
    whole = table([]) + "".join(text.partition("\n")[2] for text in weekly)
    assert (outcomes(book.add(write("all.csv", whole))), games(book)) == (["extended"], [6])
    book.undo()
    corrected = write("corrected.csv", whole.replace("Bob,1-0", "Bob,0-1"))
    with pytest.raises(ConsentError) as refusal:
        book.add(corrected)
    assert [conflict.event.number for conflict in refusal.value.conflicts] == [1]
    book.add(corrected, replaces=1)
    assert games(book) == [6]
    with pytest.raises(InputError, match="event 1 may now hold games of event 2"):
        book.restore(2)


def test_consent_to_replace_one_event_does_not_reach_another(start, write):
    book = start(*FOUR)
    book.add([write(f"{n}.csv", table(rows)) for n, rows in enumerate(ROUNDS[:2])])
    whole = write("whole.csv", table([*CORRECTED[:3], "2,Bob,Di,0-1"]))
    with pytest.raises(ConsentError, match="replaces='2'"):
        book.add(whole, replaces=1)
    book.add(whole, replaces=[1, 2])
    assert games(book) == [4]


def test_one_growing_file_of_club_games_corrects_nothing(start, write):
    book, right = start(*FOUR), start(*FOUR)
    days = ["01-20", "03-20", "03-27", "03-31", "04-10", "04-17", "04-24", "05-08", "05-15"]
    rows = [f"2025-{day},{row[2:]}\n" for day, row in zip(days, itertools.cycle(ALL))]
    for played, month in ((3, "2025-04"), (5, "2025-04"), (7, "2025-05"), (9, "2025-06")):
        path = write("games.csv", "date,white,black,result\n" + "".join(rows[:played]))
        assert book.add(path).corrects is None
        book.publish(month)
        assert games(book) == [played]
    right.add(path)
    right.publish("2025-06")
    assert figures(book) == figures(right)
    months = "2025-04", "2025-05", "2025-06"
    assert [sum(e.games for e in book.list(month).players) for month in months] == [4, 8, 4]


def season(**events):
    rows = (table(its, event=name).partition("\n")[2] for name, its in events.items())
    return table([]) + "".join(rows)


def test_a_file_of_several_events_is_answered_event_by_event(start, write):
    book = start(*FOUR)
    book.add(write("season.csv", season(Open=ALL, Cup=ALL[:2])))
    edited = write("season.csv", season(Open=CORRECTED, Cup=ALL[:4]))
    assert outcomes(book.add(edited, replaces=1)) == ["replaced", "extended"]
    assert outcomes(book.add(edited, new=True)) == ["unchanged", "unchanged"]
    book.add(play("2025-04-08", ("Ann", "Bob", 1)))
    with pytest.raises(InputError, match="none of these reports resembles event 3"):
        book.add(edited, replaces=3)


def test_a_game_moved_to_another_event_of_its_file_counts_once(start, write):
    book = start(*FOUR)
    book.add(write("games.csv", season(Open=ALL[:2], Ladder=ALL[2:4])))
    moved = write("games.csv", season(Open=ALL[:3], Ladder=ALL[3:4]))
    with pytest.raises(ConsentError, match="replaces='2'"):
        book.add(moved)
    book.add(moved, replaces=2)
    assert games(book) == [3, 1]
    with pytest.raises(ConsentError, match="replaces='2'"):
        book.add(write("games.csv", season(Open=ALL[:4])))


def test_versions_in_one_command_do_not_depend_on_their_order(start, write):
    stages = [write(f"{n}.csv", table(ALL[:n])) for n in (2, 4, 6)]
    for files in itertools.permutations(stages):
        book = start(*FOUR)
        book.add(*files)
        assert set(outcomes(book.add(*files))) == {"unchanged"}
        assert games(book) == [6]
    other = write("other.csv", table(CORRECTED))
    for files in ((other, stages[2]), (stages[2], other)):
        with pytest.raises(ConsentError, match="Add only the right one"):
            start(*FOUR).add(*files)


def test_a_removed_event_stays_out_when_a_whole_folder_is_added_again(start, write):
    book = start(*FOUR)
    files = [write(f"{day}.csv", loose(f"{day},Ann,Bob,1-0")) for day in (10, 17)]
    book.add(files)
    book.remove(1)
    assert (outcomes(book.add(files)), games(book)) == (["removed", "unchanged"], [1])
    assert outcomes(book.add(write("10.csv", loose("10,Ann,Bob,0-1")))) == ["restored"]


def test_options_hold_for_later_versions(start, write):
    book = start(*FOUR)
    book.add(write("open.csv", table(ALL[:2])), type="blitz")
    (receipt,) = book.add(write("open.csv", table(ALL))).receipts
    assert (receipt.outcome, receipt.event.type) == ("extended", "blitz")


def test_a_guests_rating_is_not_lost_unasked(start, write):
    book, head = start(*FOUR), "date,white,black,result,black_rating\n2025-03-08,Ann,Guest,1-0,"
    book.add(write("open.csv", f"{head}2000\n"))
    assert outcomes(book.add(write("bare.csv", f"{head}\n"))) == ["unchanged"]
    for name, more in (("open.csv", ""), ("bare.csv", "2025-03-08,Bob,Cy,1-0,\n")):
        with pytest.raises(ConsentError, match="no player's rating is given any more"):
            book.add(write(name, f"{head}\n{more}"))
    book.add(write("bare.csv", f"{head}\n"), replaces=1)
    assert ratings(book.live())["Ann"] == 1800


def test_twin_events_stay_two(start, write):
    book, morning = start(*FOUR), write("am.csv", table(ALL))
    book.add(morning)
    book.add(write("pm.csv", table(ALL).replace("1-0", "0.5")), new=True)
    assert outcomes(book.add(morning)) == ["unchanged"]
    book.remove(2)
    book.restore(2)
    book.add(write("am.csv", table(CORRECTED)), replaces=1)
    book.add(morning, new=True)
    assert games(book) == [6, 6, 6]
    with pytest.raises(InputError, match="either new or a replacement"):
        book.add(play("2025-04-08", ("Ann", "Bob", 1)), replaces=1, new=True)


def test_the_earlier_report_returns_after_a_removal_too(start, write):
    book = start(*FOUR)
    book.add(write("open.csv", table(ALL[:1])))
    assert not book.events()[0].corrected
    book.add(write("open.csv", table(CORRECTED[:1])), replaces=1)
    book.remove(1)
    book.restore(1)
    assert (ratings(book.live())["Ann"], book.events()[0].corrected) == (1790, True)
    book.restore(1)
    assert ratings(book.live())["Ann"] == 1810


def test_going_back_never_drops_the_rounds_that_came_after_a_correction(start, write):
    book = start(*FOUR)
    book.add(write("open.csv", table(ALL[:2])))
    book.add(write("open.csv", table(CORRECTED[:2])), replaces=1)
    book.add(write("open.csv", table(CORRECTED)))
    with pytest.raises(InputError, match="has no earlier report"):
        book.restore(1)


def test_each_side_is_rated_on_its_own_score(start, write):
    book = start(*FOUR)
    book.add(write("open.csv", table(["1,Ann,Bob,½-0"])))
    book.publish("2025-04")
    assert ratings(book.list()) == {"Ann": 1800, "Bob": 1790, "Cy": 1800, "Di": 1800}
