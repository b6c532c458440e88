import pytest

from arpad import Book, InputError, Player
from arpad.book.importing import create
from tests.book.helpers import entry, notes, play, ratings
from tests.builders import fide_list

FOE = "Foe", 1800


def beats_foe(who, day="2025-03-08"):
    return play(day, (who, "Foe", 1))


@pytest.mark.parametrize(
    "spelling",
    ["Bjørn de Léon", "DE LEON,BJORN", "de  leon ,  bjørn", "Deleon, Bjorn", "Bjorn Deleon"],
)
def test_one_name_in_other_spellings(start, spelling):
    book = start(("de Léon, Bjørn", 1800), FOE)
    added = book.add(beats_foe(spelling))
    assert (added.new_players, ratings(book.live())) == ((), {"de Léon, Bjørn": 1810, "Foe": 1790})


@pytest.mark.parametrize(
    "spelling",
    [
        "Jon Smith",
        "Smith, J",
        "John Smyth",
        "Jonh Smith",
        "Smith",
        "John R. Smith",
        "John, Smith",
        "John Zmith",
    ],
)
def test_a_near_name_is_reported_and_kept_apart(start, spelling):
    book = start(("Smith, John", 1800), FOE)
    (doubt,) = book.add(beats_foe(spelling)).doubts
    assert (doubt.player.name, doubt.other.name, doubt.kind) == (spelling, "Smith, John", "near")
    assert ratings(book.live())["Smith, John"] == 1800


@pytest.mark.parametrize(
    ("member", "other"),
    [("Smith, John", "Smith, Jane"), ("Player 1", "Player 11"), ("Ann A", "Ann B"), ("Tom", "Tim")],
)
def test_other_names_raise_no_doubt(start, member, other):
    assert start((member, 1800), FOE).add(beats_foe(other)).doubts == ()


def test_a_swap_in_a_short_word_is_a_slip(start):
    assert len(start(("Rao, Kiran", 1800), FOE).add(beats_foe("Kiran Roa")).doubts) == 1


def test_an_id_outranks_the_spelling(start):
    book = start(("Old, Ann", 1800, 1980, 100, None, 7), FOE)
    assert "Ann New as Old, Ann" in notes(book.add(beats_foe(Player("Ann New", id=7))))
    assert ratings(book.live()) == {"Old, Ann": 1810, "Foe": 1790}


@pytest.mark.parametrize(
    "shown",
    [
        Player("Smith, Jane", id=1),
        Player("Smith, Joan", id=1),
        Player("Smith, Mia", id=1, born=2015),
    ],
)
def test_a_relatives_id_is_in_doubt(start, shown):
    book = start(
        ("Smith, John", 1800, 1970, 100, None, 1), ("Smith, Jane", 1600), ("Smith, Joan", None), FOE
    )
    assert book.add(beats_foe(shown)).doubts[0][1:3] == (book.player(1).player, "id")
    assert ratings(book.live()) == {"Smith, John": 1800, "Foe": 1800, "Smith, Jane": 1600}


def test_a_slip_beside_the_right_spelling_in_one_file(start, write):
    book = start(FOE, rules="starting_rating = 1800\nk = 20")
    rows = "date,white,black,result\n2025-03-04,Ada Lovell,Foe,1-0\n2025-03-11,Ada Lovel,Foe,1-0\n"
    (doubt,) = book.add(write("games.csv", rows)).doubts
    book.merge(doubt.player.handle, doubt.other.handle)
    assert book.add(write("games.csv", f"{rows}2025-03-18,Ada Lovel,Foe,1-0\n")).doubts == ()
    assert ratings(book.live()) == {"Ada Lovell": 1830, "Foe": 1770}
    # Two who meet are two, whatever was merged.
    assert book.add(play("2025-04-08", ("Ada Lovel", "Ada Lovell", 1))).new_players == (
        "Ada Lovel",
    )


def test_settlements_outlast_removal_and_can_still_be_undone(start):
    book = start(("Smith, John", 1800), ("Berg, Anna", 1800), FOE)
    book.add(play("2025-03-08", ("John Smith", "Foe", 1), ("Ana Berg", "Foe", 1)))
    book.separate("Smith", event=1)
    book.merge("Ana Berg", "Berg, Anna")
    book.remove(1)
    book.restore(1)
    assert ratings(book.live()) == {"Berg, Anna": 1810, "Smith, John": 1800, "Foe": 1790}
    book.separate("Ana Berg")
    assert set(ratings(book.live()).values()) == {1800}


def test_merging_an_unrated_member_into_a_guest_takes_the_guests_rating(start):
    book = start(("Gina Holm", None), FOE)
    book.add(beats_foe(Player("Gina Sand", 2000)))
    book.publish("2025-04")
    book.merge("Gina Holm", "Gina Sand")
    book.publish("2025-04", confirm=True)
    assert ratings(book.list()) == {"Foe": 1800}


def test_a_members_sheet_loses_nothing_in_silence(write, tmp_path):
    sheet = write(
        "members.csv", "id,name,Club rating\n,John Smith,1800\n2,,1700\n,John Smith,1800\n"
    )
    book = Book.create(tmp_path / "book", sheet)
    assert "no name were passed over: line 3" in book.log()[0].text
    assert [(d.player.number, d.other.number, d.other_rating) for d in book.doubts()] == [
        (2, 1, 1800)
    ]
    with pytest.raises(InputError, match="'DWZ rating' is not understood"):
        Book.create(tmp_path / "other", write("ecf.csv", "name,DWZ rating\nAnn,1800\n"))


def test_an_id_with_a_quite_different_name_is_in_doubt_until_merged(start):
    book = start(("Berg, Ida", 1800, 1980, 100, None, 7), FOE)
    (doubt,) = book.add(beats_foe(Player("Kowalski, Jan", id=7))).doubts
    assert (doubt.kind, ratings(book.live())["Berg, Ida"]) == ("id", 1800)
    book.merge("Kowalski", 7)
    assert book.add(beats_foe(Player("Kowalski, Jan", id=7), "2025-03-15")).new_players == ()
    assert ratings(book.live())["Berg, Ida"] == 1820


def test_a_club_number_against_a_fide_id_is_in_doubt(start):
    book = start(("Berg, Ida", 1800, 1980, 100, None, 7), FOE)
    assert [d.kind for d in book.add(beats_foe(Player("Ida Berg", id=1503014))).doubts] == [
        "namesake"
    ]


def test_namesakes_are_settled_by_the_officer_once(start):
    book = start(("Li Wen", 1800, 1970, 100), ("Li Wen", 2000, 1990, 100), FOE)
    assert len(book.add(beats_foe("Li Wen")).doubts) == 2
    with pytest.raises(InputError, match="entered twice"):
        book.publish("2025-04")
    with pytest.raises(InputError, match=r"could be.*@1.*@2.*@4"):
        book.player("Li Wen")
    book.merge("@4", "@1")
    book.add(play("2025-03-08", ("Li Wen", "Foe", 0)), replaces=1)
    assert book.doubts() == ()
    assert sorted(e.rating for e in book.live().players) == [1790, 1810, 2000]
    assert len(book.add(beats_foe("Li Wen", "2025-03-15")).doubts) == 2


def test_a_birth_year_tells_namesakes_apart(start):
    book = start(("Li Wen", 1800, 1970, 100), ("Li Wen", 2000, 1990, 100), FOE)
    assert book.add(beats_foe(Player("Li Wen", born=1990))).new_players == ()
    assert book.live().players[0].rating == 2005


def test_players_of_one_event_are_not_in_doubt(start):
    assert (
        start(("John Smith", 1800)).add(play("2025-03-08", ("Jon Smith", "John Smith", 1))).doubts
        == ()
    )


def test_separate_settles_a_doubt_and_undoes_a_merge(start):
    book = start(("Smith, John", 1800), FOE)
    book.add(beats_foe(Player("Jon Smith", id=9, born=1980)))
    book.merge("Jon Smith", "Smith, John")
    book.publish("2025-04")
    assert (entry(book, "Smith, John").rating, entry(book, "Smith, John").id) == (1810, 9)
    book.separate("Jon Smith")
    book.publish("2025-04", confirm=True)
    assert (entry(book, "Smith, John").rating, entry(book, "Smith, John").id) == (1800, None)
    assert book.doubts() == ()


def test_an_event_matched_to_the_wrong_person(start):
    book = start(("Smith, John", 1800), FOE)
    book.add(beats_foe("John Smith"))
    book.separate("Smith", event=1)
    book.add(play("2025-03-08", ("John Smith", "Foe", 0)), replaces=1)
    assert ratings(book.live()) == {"Smith, John": 1800, "Foe": 1800}


def test_mending_the_report_ends_the_doubt_and_the_stray_player(start):
    book = start(("Smith, John", 1800), FOE)
    book.add(beats_foe("Jon Smith"))
    assert book.add(beats_foe("John Smith"), replaces=1).receipts[0].outcome == "replaced"
    assert book.doubts() == ()
    assert ratings(book.live(unrated=True)) == {"Smith, John": 1810, "Foe": 1790}


def test_two_who_met_cannot_be_merged(start):
    book = start(("Ann", 1800), FOE)
    book.add(beats_foe("Ann"))
    with pytest.raises(InputError, match="are two players in"):
        book.merge("Ann", "Foe")


def test_a_merge_joins_two_pools(start):
    book = start(*((f"Foil {n}", 1800) for n in range(5)))
    book.add(play("2025-03-08", *(("Ann Old", f"Foil {n}", 0.5) for n in range(3))))
    book.add(play("2025-04-08", *(("Ann New", f"Foil {n}", 0.5) for n in (3, 4))))
    book.publish("2025-05")
    book.merge("Ann Old", "Ann New")
    assert [str(mover) for mover in book.publish("2025-05", confirm=True).movers] == [
        "Ann New unrated -> 1800"
    ]


def test_edits(start):
    book = start(("Ann", 1800), ("Foe", 1800, 1980, 100, None, 5))
    book.add(beats_foe("Ann"))
    book.publish("2025-04")
    book.edit("Ann", name="Berg, Ann", id="77", sex="w", federation="nor", title="wfm")
    assert entry(book, "Berg, Ann")[:6] == ("Berg, Ann", 77, "WFM", None, "NOR", "F")
    assert book.awaiting is None
    book.edit(77, born=2012, title="")
    book.publish("2025-04", confirm=True)
    assert (entry(book, "Berg, Ann").rating, entry(book, "Berg, Ann").title) == (1820, None)
    for bad, message in (
        ({"id": 5}, "belongs to Foe"),
        ({"title": "boss"}, "usable title"),
        ({}, "nothing"),
    ):
        with pytest.raises(InputError, match=message):
            book.edit(77, **bad)


def test_absence_from_fides_whole_list_means_unrated(start, write, tmp_path, monkeypatch):
    monkeypatch.setattr(create, "WHOLE_LIST", 1)
    book = Book.create(
        tmp_path / "book",
        write("list.txt", fide_list((1, "Ann", 1800, 20, 1980))),
        federation="nor",
    )
    home, abroad = (
        Player("Home", 2000, 2, federation="NOR"),
        Player("Abroad", 2000, 3, federation="SWE"),
    )
    assert "name alone: Ann" in notes(
        book.add(play("2026-03-08", ("Ann", home, 1), ("Ann", abroad, 1)))
    )
    assert ratings(book.live()) == {"Abroad": 1985, "Ann": 1815}


def test_a_report_in_which_a_merged_pair_meet_is_refused(start):
    book = start(FOE)
    book.add(play("2025-03-08", ("Ann Lee", "Ann Lea", 1)), beats_foe("Ann Lee", "2025-03-15"))
    book.add(beats_foe("Ann Lea", "2025-03-22"))
    book.remove(1)
    book.merge("Ann Lea", "Ann Lee")
    with pytest.raises(InputError, match=r"Book.separate\('@3'\)"):
        book.restore(1)


def test_a_mended_birth_year_returns_the_game_to_the_member(start):
    book = start(("Ann Lee", 1800, 1970, 100), FOE)
    assert book.add(beats_foe(Player("Ann Lee", born=1907))).doubts
    book.add(beats_foe(Player("Ann Lee", born=1970)), replaces=1)
    assert (book.doubts(), ratings(book.live())["Ann Lee"]) == ((), 1810)


def test_undoing_one_merge_of_a_chain_corrects_the_whole_past(start):
    book = start(("Ann", 1800), ("Bea", None), ("Cat", 1900), FOE)
    book.merge("Cat", "Bea")
    book.merge("Bea", "Ann")
    book.publish("2025-04", confirm=True)
    book.separate("@3")
    assert book.awaiting is not None
    book.publish("2025-04", confirm=True)
    assert ratings(book.list())["Cat"] == 1900


GRANDMASTER = Player("Dahl, Carl", 2510, 1501234, born=1990, federation="SWE", title="GM")


@pytest.mark.parametrize(
    "take_back",
    [
        lambda book: book.remove(1),
        lambda book: book.undo() and book.undo(),
        lambda book: book.add(beats_foe("Carl Dahl"), replaces=1),
        lambda book: book.separate("@1", event=1),
    ],
    ids=["removed", "undone", "corrected", "given to a namesake"],
)
def test_what_a_report_said_of_a_player_leaves_with_it(start, take_back):
    book = start(("Carl Dahl", 1700, None, 100), FOE)
    before = book.find("@1")
    book.add(beats_foe(GRANDMASTER))
    book.publish("2025-04")
    assert book.find("@1")[2:4] == (1501234, "GM")
    take_back(book)
    assert book.find("@1") == before
    assert entry(book, "Carl Dahl", "2025-03")[1:3] == (None, None)


def test_a_detail_stays_if_the_officer_or_another_report_gives_it(start):
    book = start(("Carl Dahl", 1700, None, 100), FOE)
    book.add(beats_foe(GRANDMASTER), beats_foe(Player("Carl Dahl", title="FM"), "2025-03-15"))
    book.edit("Dahl", federation="SWE")
    book.remove(1)
    assert book.find("Dahl")[2:] == (None, "FM", None, "SWE", None, None)
    book.restore(1)
    assert book.find("Dahl")[2:] == (1501234, "GM", None, "SWE", None, 1990)


def test_a_detail_that_a_merge_copied_leaves_with_its_report(start):
    book = start(("Karl Dahl", 1700, None, 100), FOE)
    book.add(beats_foe(GRANDMASTER))
    assert "is merged into Karl Dahl (@1), rated 1700" in book.merge("@3", "@1").text
    assert book.find("@1").title == "GM"
    book.remove(1)
    assert book.find("@1")[1:] == ("Karl Dahl", *[None] * 6)


def test_a_renamed_player_is_known_by_the_old_name_until_someone_else_has_it(start):
    book = start(("Anna Berg", 1800), ("Cy", 1800), FOE)
    book.edit("Anna Berg", name="Anna Lund")
    assert book.add(beats_foe("Berg, Anna")).new_players == ()
    assert (ratings(book.live())["Anna Lund"], book.find("Anna Berg").number) == (1810, 1)
    book.edit("Cy", name="Anna Berg")
    book.add(beats_foe("Berg, Anna", "2025-03-15"))
    assert ratings(book.live()) == {"Anna Lund": 1810, "Anna Berg": 1810, "Foe": 1780}


def test_renaming_to_another_players_name_raises_a_doubt(start):
    book = start(("Anna Berg", 1800), ("Ana Berg", 1700))
    assert "also the name of Anna Berg (@1" in book.edit("@2", name="Anna Berg").text
    assert [(d.player.number, d.other.number) for d in book.doubts()] == [(2, 1)]


def test_one_doubt_is_settled_without_the_others(start):
    book = start(("Li Wen", 1800, 1970, 100), ("Li Wen", 2000, 1990, 100), FOE)
    book.add(beats_foe("Li Wen"))
    book.separate("@4", other="@1")
    assert [doubt.other.number for doubt in book.doubts()] == [2]


def test_a_merge_is_shown_as_a_merge(start):
    book = start(("Anna Berg", 1800), ("Ana Berg", 1700))
    assert book.merge("@2", "@1").text.count("rated") == 2
    (mover,) = book.preview("2025-03").movers
    assert str(mover) == "Ana Berg 1700 -> merged into Anna Berg"


def test_an_age_on_the_opening_list_fits_either_year_of_birth(write, tmp_path):
    members = write("members.csv", "Name,Surname,Rating,Age\nEva,Falk,1620,14\nFoe,,1620,40\n")
    book = Book.create(tmp_path / "book", members, month="2025-03")
    assert book.add(beats_foe(Player("Eva Falk", born=2010))).new_players == ()
    assert [each.rating for each in book.live(juniors=True).players] == [1640]
