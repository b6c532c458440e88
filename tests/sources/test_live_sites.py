"""The real sites. They are asked only by `pytest -m live_sites`."""

import pytest

import arpad

NORWAY_CHESS_2025 = "https://lichess.org/broadcast/norway-chess-2025-open/PcsMbQ9J"


@pytest.mark.live_sites
def test_fides_lists_and_a_broadcast():
    (carlsen,) = arpad.lookup(1503014).players
    assert (carlsen.player.name, set(carlsen.ratings)) == ("Carlsen, Magnus", {*arpad.RatingType})
    period = arpad.rate(arpad.Address(NORWAY_CHESS_2025), rating_list=arpad.FideLists())
    # Six players met twice, from May into June. The Armageddon games do not count.
    assert [(each.games, each.k, each.k_assumed) for each in period.players] == [
        (10, 10, False)
    ] * 6
    assert period.events[0].lists == (arpad.Month(2025, 7),)
