import csv
from decimal import Decimal

import pytest

from arpad.fide.tables import expected_score, rating_difference


@pytest.mark.parametrize(
    ("gap", "expected"), [(3, 50), (4, 51), (391, 91), (392, 92), (735, 99), (736, 100)]
)
def test_edges(gap, expected):
    assert (expected_score(gap), expected_score(-gap)) == (expected, 100 - expected)


def test_every_expected_score_is_the_handbooks(shared):
    rows = list(csv.DictReader((shared / "tables/table_pd.csv").read_text().splitlines()))
    assert len(rows) == 51
    for row in rows:
        for gap in range(int(row["d_min"]), int(row["d_max"] or 2000) + 1):
            assert expected_score(gap) == 100 * Decimal(row["pd_high"])
            assert expected_score(-gap) == 100 * Decimal(row["pd_low"])


def test_every_rating_difference_is_the_handbooks(shared):
    rows = csv.DictReader((shared / "tables/table_dp.csv").read_text().splitlines())
    assert [rating_difference(percent) for percent in range(101)] == [int(r["dp"]) for r in rows]
