"""What an IT1 certificate says, in the order of FIDE's form."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from arpad.fide.norms import certificate as figures
from arpad.fide.norms.norm import Norm
from arpad.formats import time_control
from arpad.model.values import count
from arpad.output import norms
from arpad.tournament.norms import Norms
from arpad.tournament.records import first_day, with_known_days

NOTICE = (
    "FIDE alone confirms a norm, and only once the event has been rated. This certificate follows "
    "the order of FIDE's form IT1. It is not valid until it is signed."
)
GAME_HEADINGS = (
    "Round",
    "Opponent",
    "FIDE id",
    "Federation",
    "Rating",
    "Counts as",
    "Title",
    "Score",
)
TO_SIGN = "Chief arbiter's signature", "Official's name", "Official's signature", "Date"
_ARBITERS_ID = re.compile(r"[0-9]{5,11}")

Fields = Mapping[str, object]
"""Each value by its label. None is left blank."""


class Form(NamedTuple):
    title: str
    above: dict[str, Fields]
    """The sections that stand above the games, by their headings."""
    remarks: list[str]
    games: list[list[object]]
    """An empty text is a cell that has nothing to hold, such as an unrated player's rating."""
    below: dict[str, Fields]

    @property
    def blanks(self) -> list[str]:
        """What has to be filled in by hand."""
        found = []
        for part, fields in (self.above | self.below).items():
            if labels := [label for label, value in fields.items() if value is None]:
                found.append(f"{part}: {', '.join(labels)}")
        for at, heading in enumerate(GAME_HEADINGS):
            if games := sum(game[at] is None for game in self.games):
                found.append(f"Games: {heading} in {count(games, 'game')}")
        return found


def form_of(found: Norms, norm: Norm) -> Form:
    tournament, player = found.event.tournament, norm.player
    control, arbiter = tournament.time_control, tournament.arbiter or ""
    in_words = dict(tournament.header).get("122", "").strip()
    in_words = in_words if time_control.parse(in_words) == control else ""
    known = with_known_days(tournament)
    surname, comma, given = (part.strip() for part in player.name.partition(","))
    arbiters_id = _ARBITERS_ID.search(arbiter)
    above: dict[str, Fields] = {
        "Player": {
            "Title": norm.title,
            **({"Surname": surname, "First name": given or None} if comma else {"Name": surname}),
            "FIDE id": player.fide_id,
            "Federation": player.federation,
        },
        "Event": {
            "Name": None if tournament.unnamed else tournament.name,
            "First day": first_day(known),
            "Last day": known.end,
            "Chief arbiter": re.sub(r"\(\W*\)", "", _ARBITERS_ID.sub("", arbiter)).strip(" ,-")
            or None,
            "Arbiter's FIDE id": arbiters_id and arbiters_id[0],
            "Games": len(norm.games),
            "Rate of play": control
            and f"{in_words or control.text} ({control.minutes} minutes for 60 moves)",
        },
        "Opponents": figures.of_opponents(norm),
    }
    if field := figures.of_the_field(norm):
        labelled = {label[0].upper() + label[1:]: number for label, number in field.items()}
        above["The field in its poorest round (art. 1.4.3d)"] = labelled
    return Form(
        title=f"{norm.title} norm: {player.name}",
        above=above,
        remarks=[
            f"The norm counts as {norm.length} games, with a performance of {norm.performance}.",
            *norms.choice(norm),
            *norms.deciding(norm),
        ],
        games=[
            [("" if field in ("rating", "title") and v is None else v) for field, v in game.items()]
            for game in norms.game_records(norm)
        ],
        below={
            "Result": figures.of_the_result(norm),
            "Confirmation": {"Confirming federation": found.setting.host} | dict.fromkeys(TO_SIGN),
        },
    )
