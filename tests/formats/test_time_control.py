import pytest

from arpad.formats import time_control
from arpad.formats.time_control import parse


@pytest.mark.parametrize(
    ("text", "minutes", "first_period"),
    [
        ("90+30", 120, None),
        ("3+2", 5, None),
        ("120", 120, None),
        ("5400+30", 120, None),
        ("Standard 40+20", 60, None),
        ("90 min + 30 sec / move", 120, None),
        ("All moves in 90 minutes, plus 10 seconds per move", 100, None),
        ("1:30 + 10 from move 1", 100, None),
        ("1:30 plus 15 per move", 105, None),
        ("1h30m + 30s", 120, None),
        ("2 hours", 120, None),
        ("1½ hours", 90, None),
        ("2x1,5h + 30s", 120, None),
        ("2 x 90 min + 30 sec", 120, None),
        ("1 hour and 30 minutes plus 30 seconds", 120, None),
        ("1.30h+30s", 120, None),
        ("01:30:00", 90, None),
        ("3:00+2", 5, None),
        ("180 sec + 2 sec", 5, None),
        ("90/30", 120, None),
        ("15|10", 25, None),
        ("90+30+30", 150, None),
        ("90/40+30+30", 150, 40),
        ("40/2h, 1h", 180, 40),
        ("G/60;d5", 65, None),
        ("15 minutes + 10 seconds increment per move, starting from move 1", 25, None),
        ("3'+2''", 5, None),
        ("40/120, 60", 180, 40),
        ("100'x40+15'+30\"", 145, 40),
        ("90'/40 + 30'/end + 30\"/move from move 1", 150, 40),
        ("90 minutes for 40 moves, then 30 minutes, with 30 seconds a move", 150, 40),
        ("40/120, 20/60, 15 min + 30 sec from move 61", 180, 40),
        ("40/6000+30:900+30", 145, 40),
    ],
)
def test_prose(text, minutes, first_period):
    control = parse(text)
    assert (control.seconds, control.first_period_moves) == (60 * minutes, first_period)


@pytest.mark.parametrize(
    ("text", "minutes"), [("60+0", 1), ("180", 3), ("600", 10), ("90+30", 120), ("15+10", 25)]
)
def test_coded_fields_are_seconds_unless_only_minutes_make_sense(text, minutes):
    assert parse(text, "code").seconds == 60 * minutes


def test_a_server_always_means_seconds():
    assert [parse(text, "server").seconds for text in ("15+0", "60+10")] == [15, 660]


def test_unequal_clocks():
    assert not parse("W300-B240").equal_clocks


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-",
        "Standard",
        "moves/time, increment",
        "10+0 7+3",
        "40/2, SD/1",
        "40/2",
        "90 30",
        "2 godz.",
        "3 days",
        "3:00",
    ],
)
def test_not_understood(text):
    assert parse(text) is None


@pytest.mark.parametrize(
    ("text", "reported"), [("quickish", True), ("Rapid", False), ("?", False), ("-", False)]
)
def test_wording_without_digits_is_reported_unless_it_is_blank_or_a_type(text, reported):
    assert time_control.read(text, notes := []) is None
    assert bool(notes) == reported
