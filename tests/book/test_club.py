"""A club's book: its rules, members, single games and seasons.

Expected scores are from FIDE's table 8.1.2: a gap of 60 expects 0.58, and one of 400 expects 0.92.
"""

import datetime as dt
import os
import random
import re
from collections import Counter

import pytest
import xlsxwriter

import arpad
from arpad import Book, InputError, Month
from tests.book.helpers import entry, notes, play, ratings, tables
from tests.builders import HARBOUR

DAY = "2026-03-03"


@pytest.fixture
def club(start):
    return start(month=None, club=True)


@pytest.fixture
def with_members(start):
    return start(("Ann Ash", 1600), ("Bob Bay", 1600), ("Cy Cole", 1200), month=None, club=True)


def table(*rows):
    return arpad.Upload("games.csv", "\n".join(["date,white,black,result", *rows, ""]).encode())


def test_everyone_is_rated_and_ranked_from_the_first_game_without_publishing(club):
    club.add(table(f"{DAY},Ann,Bob,1-0"))
    assert [(e.rank, e.name, e.rating) for e in club.list().players] == [
        (1, "Ann", 1530),
        (2, "Bob", 1470),
    ]
    assert ratings(club.list("2026-04")) == ratings(club.live())
    assert club.player("Ann").career().rating == 1530
    assert club.latest == Month(2026, 3)


def test_a_newcomers_k_lasts_to_the_end_of_the_month_of_the_fifth_game(club):
    club.add(table(*(f"2026-03-0{n},Ann,Foil {n},1/2" for n in range(1, 5))))
    assert entry(club, "Ann").k == 60
    club.add(table("2026-04-01,Ann,Eve,1-0", "2026-04-02,Ann,Fay,0-1", "2026-04-03,Ann,Gil,1-0"))
    ann = entry(club, "Ann")
    assert (ann.rating, ann.k, ann.k_assumed) == (1530, 32, False)


def test_members_with_ratings_are_established_and_newcomers_start_among_them(start):
    book = start(("Ann", 900), ("Bob", 80), ("Cy", 2500), ("Di", None), month=None, club=True)
    book.add(table(f"{DAY},Di,Ann,1-0", f"{DAY},Bob,Cy,1-0"))
    assert ratings(book.list()) == {"Cy": 2500 - 29, "Di": 930, "Ann": 884, "Bob": 80 + 29}
    assert not any(each.k_assumed for each in book.list().players)


@pytest.mark.skipif(os.name != "posix", reason="it names a pipe by its descriptor")
def test_rules_may_come_through_a_pipe(tmp_path):
    reading, writing = os.pipe()
    os.write(writing, b"starting_rating = 700\nk = 24\n")
    os.close(writing)
    book = Book.create(tmp_path / "club.arpad", club=True, rules=f"/dev/fd/{reading}")
    os.close(reading)
    book.game("Ann", "Bob", "1-0", date=DAY)
    assert ratings(book.list()) == {"Ann": 712, "Bob": 688}


@pytest.mark.parametrize("time_control", ["1+0", "3+2", "15", "90+30"])
def test_any_time_control_counts_on_the_one_list(club, time_control):
    club.add(table(f"{DAY},Ann,Bob,1-0"), time_control=time_control)
    assert ratings(club.list(type="standard")) == {"Ann": 1530, "Bob": 1470}


def test_a_club_may_keep_its_speeds_apart(club):
    club.add(table(f"{DAY},Ann,Bob,1-0"), time_control="1+0")
    club.set_rules({"one_list": False})
    assert (ratings(club.list(type="blitz"))["Ann"], club.list(type="standard").players) == (
        1530,
        (),
    )


def test_no_closing_date_no_match_rule_and_no_earliest_year(club):
    games = [("Ann", "Bob", 1)] * 4
    club.add(play("1998-01-31", *games, name="Armageddon Rapid and Blitz match", rounds=4))
    assert ratings(club.list("1998-02")) == {"Ann": 1620, "Bob": 1380}


def test_each_game_counts_in_its_own_month_even_after_publishing(club):
    club.game("Ann", "Bob", "1-0", date="2026-03-31")
    club.publish("2026-06")
    club.game("Bob", "Ann", "1-0", date="2026-04-01")
    assert club.events()[-1].lists == (Month(2026, 5),)
    assert ratings(club.list())["Bob"] == 1470
    assert ratings(club.live())["Bob"] == 1470 + 35  # 60 x 0.58.


def test_nothing_that_a_club_is_told_cites_an_article(with_members):
    book = with_members
    rows = f"{DAY},Ann Ash,Bob Bay,+/-", "2026-03-31,Ann Ash,Cy Cole,1-0", "2026-07-01,Di,Cy Cole,*"
    said = [book.log()[0], book.add(table(*rows)), book.add(HARBOUR), book.list(), book.season()]
    said += [book.player("Ann Ash"), book.player("Varga"), book.preview("2027-01")]
    text = "\n".join(map(arpad.explain, said)) + arpad.explain(
        said[5].career().changes[1].calculation
    )
    assert "not counted: forfeit" in text
    assert not re.findall(r"art\.|FIDE|closing", text)


def test_new_rules_leave_the_rest_as_a_clubs_and_are_stored_in_full(club, write):
    club.game("Ann", "Bob", "1-0", date=DAY)
    assert (
        "k newcomer 60, established 32 -> newcomer 20" in club.set_rules(write("r", "k = 20")).text
    )
    assert ratings(club.list()) == {"Ann": 1510, "Bob": 1490}
    assert "starting_rating = 1500" in club.rules()[-1][1]
    with pytest.raises(InputError, match="'minimum_minutes' is not a rule of this book"):
        club.set_rules({"minimum_minutes": 15})


def test_a_rating_that_is_set_holds_from_now_and_not_from_the_first_season(club):
    club.add(table("2022-03-03,Ann,Bob,1-0", f"{DAY},Ann,Bob,1-0"))
    club.set("Ann", rating=1800, reason="Her national rating")
    assert (ratings(club.list())["Ann"], ratings(club.list("2022-04"))["Ann"]) == (1800, 1530)
    assert club.season().players[0].change == 25  # 60 x 0.42: what the game did.


def test_guests_count_but_are_not_ranked_until_they_join(with_members):
    book = with_members
    added = book.add(table(f"{DAY},Vic,Ann Ash,1-0"))
    assert (added.as_guests, "status" in notes(added)) == (True, True)
    assert [(e.rank, e.name) for e in book.list().players] == [
        (1, "Bob Bay"),
        (2, "Ann Ash"),
        (3, "Cy Cole"),
    ]
    vic = entry(book, "Vic")
    assert (vic.rating, vic.rank, vic.status, entry(book, "Ann Ash").rating) == (
        1630,
        None,
        "guest",
        1584,
    )
    assert book.season().most_improved == []
    book.edit("Vic", status="member")
    assert entry(book, "Vic").rank == 1
    book.undo()
    assert entry(book, "Vic").rank is None


def test_a_member_who_has_gone_stays_on_the_earlier_lists(with_members):
    book = with_members
    book.add(table(f"{DAY},Bob Bay,Ann Ash,1-0", "2026-05-05,Cy Cole,Ann Ash,0-1"))
    book.edit("Bob", status="gone")
    assert (entry(book, "Bob Bay").rank, entry(book, "Bob Bay", "2026-04").rank) == (None, 1)
    assert book.list(limit=1).players[0].name == "Ann Ash"
    with pytest.raises(InputError, match="member, guest or gone"):
        book.edit("Bob", status="left")


def test_a_merge_keeps_a_member_a_member_and_a_hidden_player_hidden(with_members):
    book = with_members
    book.game("Anne Ashe", "Bob", "1-0", date=DAY)
    book.edit("Ann Ash", public="hidden")
    book.merge("Ann Ash", "Anne Ashe")
    assert book.member("Anne Ashe")[1:3] == ("member", "hidden")


def test_a_game_shows_the_ratings_move_and_is_entered_once(with_members):
    book = with_members
    first = book.game("ash", "Bay, Bob", "1-0", date=DAY)
    assert [(e.player.name, e.previous, e.rating) for e in first.ratings] == [
        ("Ann Ash", 1600, 1616),
        ("Bob Bay", 1600, 1584),
    ]
    assert "'ash' is taken to be Ann Ash" in notes(first)
    assert book.game("Ann Ash", "Bob Bay", "1 - 0", date=DAY).entry is None
    book.game("Ann Ash", "Bob Bay", "1-0", date=DAY, again=True)
    book.game("Bob Bay", "Ann Ash", "draw", date=DAY)
    assert [str(game) for game in book.games(DAY)] == [
        *["Ann Ash - Bob Bay 1-0"] * 2,
        "Bob Bay - Ann Ash 1/2-1/2",
    ]
    assert (len(book.events()), entry(book, "Ann Ash").rating) == (1, 1632)


def test_the_beginning_of_a_name_is_another_player(club):
    club.game("Anna", "Bob", "1-0", date=DAY)
    club.game("Ann", "Bob", "1-0", date=DAY)
    assert [each.player.name for each in club.members()] == ["Ann", "Anna", "Bob"]


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        (("Ann Ash", "Ash", "1-0"), {}, "Ann Ash is on both sides"),
        (("Zed", "zed", "1-0"), {}, "on both sides"),
        (("Ann Ash", "Bob Bay", "2-1"), {}, "is not a result"),
        (("Ann Ash", "Bob Bay", ""), {}, "is not a result"),
        (("Ann Ash", "", "1-0"), {}, "neither a name"),
        (("Ann Ash", "BYE", "1-0"), {}, "neither a name"),
        (("Ann Ash", "@99", "1-0"), {}, "no player"),
        (("Ann Ash", "Zed", "1-0"), {"date": "2099-01-01"}, "still to come"),
        (("Ann Ash", "Zed", "1-0"), {"replaces": 1}, "none has the number"),
    ],
)
def test_a_bad_game_changes_nothing(with_members, game, options, cause):
    before = tables(with_members)
    with pytest.raises(InputError, match=cause):
        with_members.game(*game, **options)
    assert tables(with_members) == before


def test_correcting_and_deleting_reach_a_files_games_too(club):
    club.add(table(f"{DAY},Ann,Bob,1-0", f"{DAY},Cy,Dii,1-0", "2026-05-05,Ann,Cy,1/2"))
    club.game("Cy", "Eve", "0-1", date=DAY, replaces=2)
    club.delete_game(1, date=DAY)
    # In May, Ann at 1500 draws with Cy at 1470, where 0.54 is expected.
    assert ratings(club.list()) == {"Eve": 1530, "Ann": 1498, "Cy": 1472}
    assert [each.player.name for each in club.members()] == ["Ann", "Cy", "Eve"]


def test_a_named_event_goes_on_through_its_season(club):
    for day in ("2025-10-07", "2026-03-03", "2026-10-06"):
        club.game("Ann", "Bob", "1-0", date=day, event="Championship")
    assert [(event.games, str(event.end)) for event in club.events()] == [
        (2, "2026-03-03"),
        (1, "2026-10-06"),
    ]


def test_a_typed_game_is_not_counted_again_from_the_spreadsheet(club):
    club.game("Ann", "Bob", "1-0", date=DAY)
    club.add(table("2026-02-03,Cy,Di,1-0", f"{DAY},Ann,Bob,1-0"))
    assert club.game("Cy", "Di", "1-0", date="2026-02-03").entry is None
    assert sum(event.games for event in club.events()) == 2


def test_a_game_in_a_book_under_fides_rules(start):
    book = start(("Ann", 1800), ("Bob", 1800))
    book.game("Ann", "Bob", "1-0", date="2025-03-04")
    assert (ratings(book.list())["Ann"], ratings(book.live())["Ann"]) == (1800, 1810)
    assert [(line.games, line.change) for line in book.season().players] == [(1, 10), (1, -10)]


@pytest.mark.parametrize("seed", range(4))
def test_typed_games_equal_a_file_of_them_and_undo_leaves_no_trace(start, seed):
    chance, typed, filed = random.Random(seed), *(start(month=None, club=True) for _ in "ab")
    empty, games = tables(typed, but=["log"]), []
    for _ in range(20):
        day = str(dt.date(2025, 6, 30) + dt.timedelta(chance.choice([0, 1, 40, 70, 71, 200])))
        game = *chance.sample(["Ann", "Bob", "Cy", "Di"], 2), chance.choice(["1-0", "1/2", "0-1"])
        that_day = [at for at, each in enumerate(games) if each[0] == day]
        number, step = chance.randint(1, len(that_day) or 1), chance.random() * bool(that_day)
        if step > 0.7:
            typed.delete_game(number, date=day)
            del games[that_day[number - 1]]
        elif step > 0.5 and (day, *game) not in games:
            typed.game(*game, date=day, replaces=number)
            games[that_day[number - 1]] = day, *game
        else:
            typed.game(*game, date=day, again=True)
            games.append((day, *game))
    filed.add(table(*map(",".join, games)))
    assert ratings(typed.list(all=True)) == ratings(filed.list(all=True))

    scores = Counter()
    for _, white, black, result in games:
        own, theirs = {"1-0": "wl", "1/2": "dd", "0-1": "lw"}[result]
        scores.update([(white, own), (black, theirs), (white, black, own), (black, white, theirs)])
    for line in typed.season("2025-06").players:
        name = line.player.name
        assert [line.wins, line.draws, line.losses] == [scores[name, each] for each in "wdl"]
        assert line.change == line.rating - 1500
        for met, *record in typed.player(name).career().opponents:
            assert record == [scores[name, met.name, each] for each in "wdl"]
    while typed.undoable:
        typed.undo()
    assert tables(typed, but=["log"]) == empty


def test_a_season_and_any_other_months(club):
    first = "2025-07-31,Ann,Bob,0-1", "2025-08-01,Ann,Bob,1-0", "2026-07-31,Cy,Di,1-0"
    club.add(table(*first, "2026-01-06,Cy,Eve,1-0", "2026-01-06,Eve,Di,+/-"))
    season = club.season()
    assert (season.span.name, season.span.in_words) == ("2025/26", "August 2025 to July 2026")
    assert {line.player.name: line.games for line in season.players} == {
        **dict.fromkeys(["Ann", "Bob", "Di", "Eve"], 1),
        "Cy": 2,
    }
    # Cy gained more, 30 and 28, but as a newcomer.
    assert [(e.player.name, e.change) for e in season.most_improved] == [("Ann", 35), ("Cy", 58)]
    assert season.most_active[0].player.name == "Cy"
    assert [line.change for line in club.season(last="2025-07").players] == [30, -30]
    assert club.season("2026-02", "2026-06").players == ()
    with pytest.raises(InputError, match="2026-07 is after 2026-02"):
        club.season("2026-07", "2026-02")
    club.set_rules({"season_starts": 1})
    assert club.season().span.name == "2026"


def test_an_export_keeps_the_club(with_members, tmp_path):
    with_members.game("Ann", "Vic", "1-0", date=DAY)
    with_members.export(tmp_path / "out")
    assert tables(Book.from_export(tmp_path / "out", tmp_path / "copy")) == tables(with_members)


def upload(text):
    return arpad.Upload("file.csv", text.encode())


def test_a_clubs_first_list_of_members_makes_the_others_guests(club):
    club.add(table(f"{DAY},Ann Ash,Vic,1-0"))
    before = tables(club, but=["log"])
    listed = upload("Surname,First name,Born,Grade\nAsh,Ann,1990,1900\nBay,Bob,1980,1700\n")
    assert "so guests: Vic" in club.add_members(listed).text
    assert [(e.name, e.born, e.rating) for e in club.list().players] == [("Ann Ash", 1990, 1530)]
    club.game("Bob Bay", "Zed", "1/2", date="2026-04-07")  # A gap of 200 expects 0.76.
    assert (entry(club, "Bay, Bob").rating, entry(club, "Zed").status) == (1700 - 8, "guest")
    assert (club.find("Bob").born, club.awaiting) == (1980, None)
    club.undo()
    club.undo()
    assert tables(club, but=["log"]) == before


def test_a_later_list_admits_guests_and_makes_nobody_leave(with_members):
    book = with_members
    book.game("Vic", "Ann Ash", "1-0", date=DAY)
    book.edit("Cy", status="gone")
    assert book.add_members(upload("name\nVic\nAnn Ash\nCy Cole\n")).text.splitlines()[1:] == [
        "New members: Vic",
        "On this list, but still marked as gone: Cy Cole",
        "Not on this list, but still members: Bob Bay",
    ]


def test_the_book_remembers_what_the_columns_hold(club):
    march = f"When,Us,Them,How it went\n{DAY},Ann,Bob,1-0\n"
    with pytest.raises(InputError, match="columns"):
        club.add(upload(march))
    club.add(upload(march), columns="date=When,white=Us,black=Them,result=How it went")
    grown = club.add(upload(f"{march}2026-04-07,Cy,Di,0-1\n"))
    assert (grown.receipts[0].outcome, ratings(club.list())["Di"]) == ("extended", 1530)
    club.add(table("2026-05-05,Eve,Fay,1-0"))  # Another layout is read by its own header.
    while club.undoable:
        club.undo()
    assert club.column_mappings() == ()


def test_a_remembered_mapping_does_not_overrule_white_and_black(club):
    club.add(upload(f"Date,Home,Away,Result\n{DAY},Ann,Bob,1-0\n"), columns="white=Home")
    club.add(upload("Date,Home,Away,White,Black,Result\n2026-04-07,Lions,Tigers,Cy,Di,1-0\n"))
    assert [str(game) for game in club.games("2026-04-07")] == ["Cy - Di 1-0"]


def test_a_hidden_member_stays_hidden_when_their_only_game_is_moved(with_members):
    book = with_members
    book.game("Zed", "Ann", "1-0", date=DAY)
    book.edit("Zed", status="member", public="hidden")
    book.delete_game(1, date=DAY)
    book.game("Zed", "Ann", "1-0", date="2026-03-10")
    assert book.member("Zed")[1:3] == ("member", "hidden")


def test_a_files_game_without_colours_or_a_day_is_not_entered_again(club):
    club.add(upload(f"Date,Winner,Loser\n{DAY},Dev,Ann\n"), HARBOUR)
    assert club.game("Ann", "Dev", "0-1", date=DAY).entry is None
    assert club.game("Lindqvist", "Varga", "1/2", date="2026-03-07").entry is None


def test_a_deleted_game_does_not_return_unasked_with_its_file(club):
    games = table(f"{DAY},Ann,Bob,1-0", f"{DAY},Cy,Di,1-0")
    club.add(games)
    club.delete_game(1, date=DAY)
    with pytest.raises(arpad.ConsentError):
        club.add(games)
    assert len(club.games(DAY)) == 1


def test_a_first_list_of_members_sets_the_scale_and_makes_no_twins(club):
    listed = upload("Name,Born,Rating\nAnn,1970,800\nAnn,2015,900\nZed,,850\nZed,,850\n")
    for _ in range(2):
        club.add_members(listed)
    assert [each.rating for each in club.list().players] == [900, 850, 800]
    assert club.game("Zed", "Vic", "1/2", date=DAY).ratings[1].rating == 850
    assert "Left out" in club.add_members(upload("Name\nAnn\n")).text


def test_separating_a_member_from_a_guest_leaves_the_guest_a_guest(with_members):
    with_members.game("Vic", "Bob", "1-0", date=DAY)
    with_members.merge("Ann Ash", "Vic")
    with_members.separate("@1")
    assert [with_members.member(name).status for name in ("Ann Ash", "Vic")] == ["member", "guest"]


def test_a_workbook_takes_over_only_the_typed_games_that_it_has(club):
    old = "2026-02-03,Eve,Fay,1-0"
    club.add(table(old))
    for game in (("Ann", "Bob", "1-0"), ("Cy", "Di", "1-0"), ("Eve", "Gil", "1-0")):
        club.game(*game, date=DAY)
    club.add(table(old, f"{DAY},Ann,Bob,1-0"))
    assert sorted(map(str, club.games(DAY))) == ["Ann - Bob 1-0", "Cy - Di 1-0", "Eve - Gil 1-0"]
    other_result = table(old, f"{DAY},Ann,Bob,1-0", f"{DAY},Cy,Di,0-1")
    with pytest.raises(arpad.ConsentError) as asked:
        club.add(other_result)
    assert asked.value.conflicts[0].changes == ("Cy - Di 1-0 is now 0-1",)
    club.add(other_result, ask=lambda _: arpad.Answer.NEW)
    assert len(club.games(DAY)) == 4
    club.undo()
    club.add(other_result, replaces=2)
    assert sorted(map(str, club.games(DAY))) == ["Ann - Bob 1-0", "Cy - Di 0-1", "Eve - Gil 1-0"]


def test_a_typed_rematch_outlasts_the_file_being_added_again(club):
    club.add(table(f"{DAY},Ann,Bob,1-0"))
    club.game("Ann", "Bob", "1-0", date=DAY, again=True)
    club.add(table(f"{DAY},Ann,Bob,1-0", "2026-03-10,Cy,Di,1-0"))
    assert len(club.games(DAY)) == 2


def test_a_result_in_a_mistyped_year_is_refused_with_its_line(club):
    with pytest.raises(InputError, match="line 3: 2062-03-03 is still to come"):
        club.add(table(f"{DAY},Ann,Bob,1-0", "2062-03-03,Cy,Di,1-0"))


def test_a_sheet_of_members_as_clubs_keep_it(tmp_path):
    rows = [
        ["First name", "Surname", "DOB", "Status", "Left"],
        ["Ann", "Mean", "03/04/15", "Paid", "no"],
        ["Bob", "Bay", "unknown", "Left", ""],
        ["Cy", "Cole", "", "", "2024-05-01"],
        ["Di", "Dunn", "", "Guest", ""],
        ["Former members"],
        ["Eve", "East"],
        ["Total", "5"],
    ]
    standings = [["Pos", "Name", "Games", "Rating", "Born", "Sex"], [1, "Ann Mean", 2, 1900]]
    season = [["Date", "White", "Black", "Result"], ["2016-10-04", "Ann", "B. Bay", "1-0"]]
    with xlsxwriter.Workbook(path := tmp_path / "club.xlsx") as workbook:
        for name, grid in (("Standings", standings), ("Members", rows), ("2025-26", season)):
            sheet = workbook.add_worksheet(name)
            for n, row in enumerate(grid):
                sheet.write_row(n, 0, row)
    book = Book.create(tmp_path / "book", path, club=True)
    assert [(p.name, p.born, status) for p, status, *_ in book.members()] == [
        ("Bay, Bob", None, "gone"),
        ("Cole, Cy", None, "gone"),
        ("Dunn, Di", None, "guest"),
        ("East, Eve", None, "gone"),
        ("Mean, Ann", 2015, "member"),
    ]
    assert "on line 2 is far outside 2025-26" in notes(book.add(path))
    book.merge(doubts=True)
    assert (ratings(book.list()), book.doubts()) == ({"Mean, Ann": 1530}, ())
    assert book.member("Bay").status == "gone"


def test_a_new_member_with_a_near_name_is_pointed_out(with_members):
    added = with_members.add_members(upload("name\nAnne Ash\n"))
    assert "near another's" in with_members.advice(added)[0]
