"""Games as people paste them."""

import random
import re
import textwrap

import pytest

import arpad
from tests.builders import pgn_game

pytest.importorskip("chess", reason="the strength extra is not installed")
from arpad.strength import games, pasted
from tests.strength.samples import FIRST, MOVES, TEXT, THREE, parsed, unnumbered

pytestmark = pytest.mark.usefixtures("no_engine")
FIRST_PAIRS = re.split(r" ?\d+\. ", MOVES)[1:]


TITLES = (
    *("", "Game 2 (Black)\n", "Me v Bob, 3 March 2026 (blitz)\n\n", "# Round 1\n", "[Round 1]\n"),
    *("Sicilian: 1. e4 c5\n", "My 1. e4 games\n"),
)


def undotted(moves):
    return moves.replace(". ", "\t")


def fill(text, width):
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


def plays(text):
    return [each.play.uci for each in parsed(text)]


@pytest.mark.parametrize(
    ("clock", "event", "expected"),
    [
        ("180+2", "", ("blitz", 260)),
        ("90+30", "https://lichess.org/abc", ("rapid", 1290)),
        ("90+30", "Open", ("classical", 6600)),
        ("40/7200:3600", "", ("classical", 10_800)),
        ("", "Rated Blitz game", ("blitz", 300)),
        ("15 min + 10 sec", "Open", ("rapid", 1500)),
        ("10 min", "", ("rapid", 600)),
        ("3|2", "", ("blitz", 260)),
        ("10+0", "Casual game", ("rapid", 600)),
        ("30+0", "Rated Swiss", ("classical", 1800)),
        ("", "Grand Rapids Open", None),
        ("", "World Rapid and Blitz", None),
        ("?", "Open", None),
    ],
)
def test_the_speed(clock, event, expected):
    found = games.pace(clock, event)
    assert (found and found[:2]) == expected


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n\n", "\n"),
        TEXT.replace("\n", "\n\n"),
        TEXT.replace("O-O-O", "0-0-0")
        .replace("O-O", "0-0")
        .replace(". ", ".")
        .replace("Nc6", "♞c6"),
        TEXT.replace(
            "Nc6 3.", "Nc6!? $1 {a (remark\n\nhere} (2... d6 (2... f5 +/-) 3. d4) += 3.", 1
        ),
        "My games, March 2026\n\n" + TEXT.replace(' "', " “").replace('"]', "”]"),
        TEXT.replace("[Event", "Game 1: a win with e4\n[Event").replace(" ", "\xa0"),
        f"```pgn\n{TEXT}```\nThanks for looking!",
    ],
    ids=range(7),
)
def test_pgn_as_people_save_it(text):
    assert parsed(text) == parsed(TEXT)


@pytest.mark.parametrize("seed", range(200))
def test_moves_without_tags_in_any_layout(seed):
    chance = random.Random(seed)
    spelling = chance.choice([str, unnumbered, lambda moves: moves.replace(". ", "."), undotted])
    result, gap = chance.choice(["", " 1-0", " ½-½", " *"]), chance.choice(["\n", "\n\n"])
    title, width = chance.choice(TITLES), chance.choice([5, 12, 60, 80, 10_000])
    text = gap.join(title + fill(spelling(each) + result, width) for each in THREE)
    assert plays(text) == plays(TEXT)[:3], text


@pytest.mark.parametrize(
    "text",
    [
        "Game 1: " + MOVES,
        "My game: " + unnumbered(MOVES),
        "[12/03/2026, 10:15] Bob: " + MOVES,
        f"`{MOVES}`",
        f"-----\n{MOVES}\n--\nAnn",
        textwrap.indent(textwrap.fill(MOVES), "> "),
        textwrap.fill(MOVES) + " and I resigned here, because it was lost and I was very tired",
        MOVES.replace(" 16.", "; 16.").replace(" 20.", " what a move! 20."),
        re.sub(r"(\d+)\.", r"\1)", MOVES),
        *(f"{MOVES} {ending}" for ending in ("1-0.", "1-0 (time)", "1:0")),
        f"[pgn]{MOVES}[/pgn]",
        MOVES.replace("24. f3 a3", "24. f3 $1 a3 ; as after 1. e4\n"),
        MOVES.replace("1. e4", "1. e4 (1. d4 d5)"),
        MOVES.replace("1. e4", "1. e4 (\n1. d4 d5)"),
        "\n".join(f"{n}. {pair}" for n, pair in enumerate(FIRST_PAIRS, 1)),
        "\n".join(f"{n}\t{pair}" for n, pair in enumerate(FIRST_PAIRS, 1)),
        "\n".join(FIRST_PAIRS),
        unnumbered(MOVES).replace(" ", "\n"),
        unnumbered(MOVES).replace(" ", ", "),
        MOVES.replace(" ", "\n"),
        '[White "Ann"]\n[Black "Bob"]\n\n' + unnumbered(MOVES),
    ],
    ids=range(23),
)
def test_one_game_in_other_layouts(text):
    assert plays(text) == plays(FIRST)


def test_unnumbered_moves_from_a_knight_and_a_game_after_a_tagged_one():
    moves = unnumbered(MOVES).replace("e4 e5 Nf3 Nc6", "Nf3 Nc6 e4 e5")
    assert [len(game) for game in plays(f"{FIRST}\n{moves}\n{MOVES} 1-0 {MOVES}")] == [81] * 4


def test_clocks_are_read_from_the_main_line():
    text = (
        "1. e4 { [%eval 0.2] [%clk 0:03:00] } 1... e5 {[%clk 1:02:59.9]} "
        "(1... c5 {[%clk 0:00:01]}) 2. Nf3 {a remark\n[%clk 0:00:58]}"
    )
    assert parsed(text)[0].play.clocks == (180, 3779.9, 58)
    assert parsed(text + " Nc6")[0].play.clocks == ()


@pytest.mark.parametrize(
    ("moves", "tags", "reason"),
    [
        ("1. e4 e5", {}, "too short"),
        (MOVES, {"Variant": "Atomic"}, "a variant"),
        (MOVES, {"Variant": "No such thing"}, "a variant"),
        (MOVES, {"FEN": "8/8/8/8/8/k7/p7/K7 w - - 0 1"}, "set-up position"),
        (MOVES, {"TimeControl": "120+1"}, "bullet"),
        (MOVES, {"TimeControl": "1/86400"}, "correspondence"),
        (MOVES.replace("Nc6", "Nc5", 1), {}, "Black's move 2 is illegal"),
        (MOVES.replace("Nc6", "--", 1), {}, "Black's move 2 is illegal"),
        (MOVES.replace("Nf3", "Sf3", 1), {}, "move 2 is not in English notation: 'Sf3'"),
        (MOVES.replace("Nbd2", "Nd2"), {}, "White's move 8 could be made by two pieces"),
        (MOVES + " (d4", {}, "brackets do not pair up"),
    ],
    ids=range(11),
)
def test_a_game_that_cannot_be_judged_gets_a_reason(run_json, write, moves, tags, reason):
    text = pgn_game("A", "B", "1-0", moves, **tags) + pgn_game("C", "D", "1-0", MOVES)
    found = run_json("strength", write("games.pgn", text))
    refused, judged = found["games"]
    assert (refused["white"], refused["black"], reason in refused["reason"]) == (None, None, True)
    assert (bool(judged["black"]), found["unjudged"]) == (True, {refused["reason"]: 1})


def test_a_name_keeps_its_marks():
    text = FIRST.replace("Rao, Kiran", "O`Neil [BOT]")
    assert arpad.estimate_strength(pgn=text).games[0].names[1] == "O`Neil [BOT]"


def test_annotators_marks():
    marked = MOVES.replace("1. e4 e5", "1 e4 N e5+- ⩲").replace("O-O ", "o–o ")
    assert plays(f"{marked} Black resigns 1-0") == plays(MOVES)


def test_wherever_the_last_game_is_cut_the_whole_ones_remain():
    last = FIRST.replace("Nc6", "Nc6 {a remark}", 1).rpartition(" ")[0]
    for length in range(1, len(last)):
        whole, is_cut = pasted.read(f"{FIRST}\n\n{last[:length]}", "games")
        assert ([*map(games.parsed, whole)], is_cut) == (parsed(FIRST), True), last[:length]


def test_a_cut_file_is_judged_with_a_note(run, write):
    result = run("strength", write("cut.pgn", f"{TEXT}\n{FIRST[:-30]}"))
    said = " ".join(result.stdout.split())
    assert "from 3 games" in said
    assert "Of 5 games, 2 were not judged" in said
    assert "The last game breaks off" in result.stderr


def test_pasted_moves_that_break_off_in_a_move():
    found = arpad.estimate_strength(pgn=MOVES[:-2])
    whole = arpad.estimate_strength(pgn=MOVES.rpartition(" ")[0])
    assert found.games == whole.games


def test_moves_inside_a_remark_are_not_played_but_are_noted():
    found = arpad.estimate_strength(pgn=f"{MOVES} and now dxc5 was best")
    assert found.games == arpad.estimate_strength(pgn=MOVES).games
    assert "taken for a remark, in game 1" in found.notes[0]


def test_an_open_comment_costs_only_its_own_game():
    text = TEXT.replace("Nc6", "Nc6 { oops", 1).replace("Nc3", "Nc3 }", 1)
    assert "never closed" in parsed(text)[0].reason
    assert parsed(text)[1:] == parsed(TEXT)[1:]


def test_a_last_game_that_ends_in_mate_needs_no_result():
    assert not pasted.read(f'{FIRST}\n[Event "?"]\n1. f3 e5 2. g4 Qh4#', "games").is_cut


def test_a_side_may_be_given_for_a_game_that_is_cut():
    assert arpad.estimate_strength(pgn=f"{FIRST}\n{FIRST[:-30]}", side="wb").judged == 1


def test_a_mistyped_game_without_numbers_does_not_hide_the_next():
    one, two, three = map(unnumbered, THREE)
    found = parsed("\n\n".join([one, two.replace("Nc3", "Nc4", 1), "e4 e5", three]))
    assert [bool(each.reason) for each in found] == [False, True, True, False]


def test_text_without_games():
    with pytest.raises(arpad.InputError, match="no games were found"):
        arpad.estimate_strength(pgn="Dear Ann,\n\nI played e4 on 3 March and won 1-0.")
