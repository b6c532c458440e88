"""FIDE's own published figures."""

from pathlib import Path

import pytest

import arpad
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


def test_the_wide_sample_loses_no_case(shared):
    cases = truth.periods(shared / "truth/wide")
    assert len(cases) == 1426
    assert [case for case in cases if case.reproducible and not case.matches] == []


def rate_folder(shared, name, *lists, **options):
    folder = shared / "truth/raw" / name
    found = [path for each in lists for path in folder.glob(f"*{each}*.txt")]
    assert len(found) == len(lists)
    return arpad.rate(sorted(folder.glob("*.pgn")), rating_list=found, **options)


def test_a_change_is_added_to_the_latest_list(shared):
    period = rate_folder(shared, "standard-2026-03", "2026-01", "2026-02")
    assert (period.player(3255360).rating, period.player(3255360).new_rating) == (1861, 1918)
    late = rate_folder(shared, "blitz-2013-02", "dec12", "jan13", on_list="2013-02")
    assert late.player("Karjakin").new_rating == 2901


def test_an_id_decides_in_another_transliteration(shared):
    period = rate_folder(shared, "blitz-2014-07", "jun14")
    assert not period.player("Vakhidov,T").rating_assumed


def test_a_standard_rating_brings_its_k(shared):
    assert rate_folder(shared, "blitz-2025-10", "2025-10").player(609200).new_rating == 2077


def test_the_manual_gives_the_measured_rates(shared, capsys):
    truth.main(shared / "truth")
    rates = capsys.readouterr().out.partition("\n\n")[0].splitlines()
    page = (Path(__file__).parents[1] / "docs/evidence.md").read_text("utf-8")
    assert len(rates) == 13
    for line in rates:
        name, matched, _, cases, rate = line.rsplit(maxsplit=4)
        assert f"| {name} | {matched} | {cases} | {rate} |" in page
