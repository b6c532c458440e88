"""A fit's players and games, numbered so that the order of the files leaves no trace."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from arpad.bulk import file_ratings, history
from arpad.bulk.kernels import Floats, Players
from arpad.bulk.loading import LoadedGames
from arpad.model import InputError
from arpad.model.values import quote

Halves = NDArray[np.int8]


class Lineup(NamedTuple):
    players: pl.DataFrame
    """Each one's pool, name, id and games."""
    white: Players
    black: Players
    halves: Halves
    seconds: NDArray[np.int64]
    details: NDArray[np.void]
    anchored: Floats
    """Each player's rating as an anchor, or NaN."""
    listed: Floats
    """Each player's rating on the list, or NaN."""

    @classmethod
    def of(
        cls,
        found: LoadedGames,
        records: NDArray[np.void],
        anchors: Sequence[tuple[str, float]],
        needs_ratings: bool,
    ) -> "Lineup":
        if needs_ratings and not any(
            records["details"][f"{s}_rating"].any() for s in ("white", "black")
        ):
            raise file_ratings.none_found()
        roster, size = found.roster, len(found.roster)
        white, black = records["white"].copy(), records["black"].copy()
        games = np.bincount(white, minlength=size) + np.bincount(black, minlength=size)
        players = history.everyone(roster).with_columns(games=games).with_row_index()
        players = players.filter(games > 0).sort("pool", "name", "id")
        entries, numbers = players["index"].to_numpy(), np.zeros(size, np.int32)
        numbers[entries] = np.arange(len(entries))
        anchored, listed = np.full(len(players), np.nan), np.full(size, np.nan)
        for name, rating in anchors:
            chosen = history.chosen(players, name)
            if not np.isnan(anchored[chosen]).all():
                raise InputError(f"{quote(name)} is an anchor twice", "Give each player once")
            anchored[chosen] = rating
        for number, starter in found.starters.items():
            listed[number] = np.nan if starter.rating is None else starter.rating
        return cls(
            players.drop("index"),
            numbers[white],
            numbers[black],
            records["halves"].copy(),
            records["seconds"],
            records["details"],
            anchored,
            listed[entries],
        )

    def pools(self) -> Iterator[tuple[int, "Lineup"]]:
        """Each pool by itself, after the number that its first player has here."""
        if self.players["pool"].n_unique() == 1:
            yield 0, self
            return
        stops = self.players["pool"].rle().struct.field("len").cum_sum().to_list()
        for first, stop in pairwise([0, *stops]):
            own, games = slice(first, stop), (first <= self.white) & (self.white < stop)
            yield (
                first,
                Lineup(
                    self.players[own],
                    self.white[games] - first,
                    self.black[games] - first,
                    self.halves[games],
                    self.seconds[games],
                    self.details[games],
                    self.anchored[own],
                    self.listed[own],
                ),
            )


def in_order(white: Players, black: Players, halves: Halves) -> tuple[Players, Players, Halves]:
    """Sorted, so that any order of the same games gets the same random numbers."""
    keys = np.sort(white.astype(np.int64) << 34 | black.astype(np.int64) << 5 | halves)
    sides = keys >> 34, (keys >> 5) & (2**29 - 1)
    return sides[0].astype(np.int32), sides[1].astype(np.int32), (keys & 31).astype(np.int8)


def connected(size: int, one: Players, other: Players, both_ways: bool = False) -> Players:
    """A number for each player, which those share whom a chain of these links joins."""
    order = slice(None) if (one[1:] >= one[:-1]).all() else np.argsort(one, kind="stable")
    starts = np.searchsorted(one[order], np.arange(size + 1, dtype=np.int32))
    links = sparse.csr_array((np.ones(len(one)), other[order], starts), (size, size))
    if both_ways:
        links.sum_duplicates()  # The search for strong components needs that.
    found = csgraph.connected_components(links, connection="strong" if both_ways else "weak")
    return np.asarray(found[1], np.int32)


def with_groups(players: pl.DataFrame, groups: Players) -> pl.DataFrame:
    """The groups are counted from 1, the largest first."""
    players = players.with_columns(group=groups).with_row_index()
    order = pl.struct(
        size=-pl.len().over("group").cast(pl.Int64), first=pl.min("index").over("group")
    )
    players = players.with_columns(group=order)
    return players.with_columns(pl.col("group").rank("dense").cast(pl.Int64)).drop("index")
