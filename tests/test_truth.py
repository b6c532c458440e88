"""FIDE's own published figures."""

from pathlib import Path

import pytest

from benchmarks import truth


@pytest.mark.parametrize(
    ("compare", "cases"),
    [(truth.periods, 359), (truth.tournaments, 62), (truth.first_ratings, 1), (truth.games, 1179)],
)
def test_every_reproducible_case_matches(shared, compare, cases):
    reproducible = [case for case in compare(shared / "truth") if case.reproducible]
    assert len(reproducible) == cases
    assert all(case.published for case in reproducible)
    assert [case for case in reproducible if not case.matches] == []


def test_corrected_ratings_explain_seven_misses(shared):
    matched = {
        case.case for case in truth.periods(shared / "truth", corrected=True) if case.matches
    }
    assert matched >= {"P04", "M01", "M04", "M11", "M14", "M17", "M57"}


def test_the_manual_gives_the_measured_rates(shared, capsys):
    truth.main(shared / "truth")
    rates = capsys.readouterr().out.partition("\n\n")[0].splitlines()
    page = (Path(__file__).parents[1] / "docs/evidence.md").read_text("utf-8")
    assert len(rates) == 7
    for line in rates:
        name, matched, _, cases, rate = line.rsplit(maxsplit=4)
        assert f"| {name} | {matched} | {cases} | {rate} |" in page
