"""Fit the networks with PyTorch. `arpad.strength.network` runs them with NumPy alone."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from arpad.strength import features, network
from arpad.strength.features import Moves
from arpad.strength.network import CENTRE, UNIT, Figures, Weights
from benchmarks.strength import machines
from benchmarks.strength.data import Sample, lot

FOLDS = 5
WIDTH, PAIR_WIDTH = 56, 48
EPOCHS, BATCH, RATE, DECAY, DROPPED_MOVES = 10, 64, 3e-3, 0.25, 0.15
LEAD_WEIGHT, BEYOND_WEIGHT = 0.15, 3


class Network(nn.Module):
    def __init__(self, counts: np.ndarray) -> None:
        super().__init__()
        self.register_buffer("mean", _tensor(counts.mean(0)))
        self.register_buffer("deviation", _tensor(counts.std(0).clip(0.3)))
        self.labels = nn.EmbeddingBag(features.LABELS, WIDTH, mode="sum")
        nn.init.normal_(self.labels.weight, std=0.05)
        self.move, self.context = nn.Linear(counts.shape[1], WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.pair, self.verdict = nn.Linear(4 * WIDTH + 1, PAIR_WIDTH), nn.Linear(PAIR_WIDTH, 4)

    def forward(self, moves: Moves) -> torch.Tensor:
        has_earlier, has_later, part, share, length = map(_tensor, network.layout(moves.plies))
        counts = (_tensor(moves.counts) - self.mean) / self.deviation
        each = (self.move(counts) + self.labels(torch.from_numpy(moves.labels).long())).relu()
        around = [each.roll(1, 0) * has_earlier, each, each.roll(-1, 0) * has_later]
        each = each + self.context(torch.hstack(around)).relu()
        share = functional.dropout(share, DROPPED_MOVES, self.training)
        sides = torch.zeros(4 * len(length), WIDTH).index_add(0, part.long(), each * share)
        sides = sides.view(len(length), 2, -1)
        return self.verdict(self.pair(torch.dstack([sides, sides.flip(1), length])).relu())


def _tensor(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(array).float()


def _regulars(samples: Sequence[Sample]) -> tuple[list[str], np.ndarray]:
    """For each game, the player who has more games, and how many."""
    played = Counter(name for each in samples for name in each.names)
    names = [max(each.names, key=played.get) for each in samples]
    return names, np.array([played[name] for name in names])


def folds(samples: Sequence[Sample]) -> np.ndarray:
    """A player's games stay together, so that a network cannot have learned their style."""
    return np.array(
        [
            lot("".join(each.play.uci) if each.source == machines.SOURCE else f"fold{name}", FOLDS)
            for each, name in zip(samples, _regulars(samples)[0], strict=True)
        ]
    )


def weights_of(samples: Sequence[Sample]) -> tuple[np.ndarray, np.ndarray]:
    """How much each game teaches of the level, and of the lead.

    Rare levels count for more. A player with very many games counts for less, as does 2017, whose
    ratings are the oldest. Games that were picked for being analysed teach nothing of the lead.
    """
    source, played = np.array([each.source for each in samples]), _regulars(samples)[1]
    human = source != machines.SOURCE
    level = np.sqrt(30 / played).clip(max=1) * np.where(source == "2017", 0.5, 1) * human
    kinds = [(s.play.pace.speed == "blitz", np.clip(sum(s.ratings) // 400, 4, 13)) for s in samples]
    kind = np.unique(kinds, axis=0, return_inverse=True)[1].ravel()
    level /= np.sqrt(np.bincount(kind, level)[kind])
    lead = np.sqrt(100 / played).clip(max=1) * (source != "rapid-evals") * human
    return level / level.mean(), lead / lead.mean()


def _by_game(samples: Sequence[Sample]) -> list[Moves]:
    found = []
    for first in range(0, len(samples), 100):
        counts, labels, plies = features.moves_of([s.play.uci for s in samples[first:][:100]])
        edges = pairwise([0, *plies.cumsum()])
        found += [Moves(counts[a:b], labels[a:b], np.array([b - a])) for a, b in edges]
    return found


def _joined(games: Sequence[Moves], chosen: np.ndarray) -> Moves:
    return Moves(*map(np.concatenate, zip(*(games[n] for n in chosen), strict=True)))


def fitted(samples: Sequence[Sample], fold: int) -> tuple[Weights, Figures]:
    """A network that has not seen one fold, and what it makes of that fold's games."""
    torch.set_num_threads(1)
    torch.manual_seed(fold)
    chance, games, unseen = np.random.default_rng(fold), _by_game(samples), folds(samples) == fold
    ratings = _tensor(np.array([each.ratings for each in samples]) - CENTRE) / UNIT
    kinds = np.array(
        [each.names if each.source == machines.SOURCE else ("", "") for each in samples]
    )
    beyond = _tensor(np.dstack([kinds == machines.RANDOM, kinds == machines.STRONG]))
    of_level, of_lead = map(_tensor, weights_of(samples))

    seen = np.flatnonzero(~unseen)
    net, batches = Network(_joined(games, seen[::20]).counts), len(seen) // BATCH
    optimiser = torch.optim.AdamW(net.parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, EPOCHS * batches, pct_start=0.1)
    for _ in range(EPOCHS):
        for batch in np.array_split(chance.permutation(seen), batches):
            found, (white, black) = net(_joined(games, batch)), ratings[batch].T
            level_error = found[:, 0, 0] + found[:, 1, 0] - (white + black) / 2
            lead_error = found[:, 0, 1] - found[:, 1, 1] - (white - black)
            errors = of_level[batch] * level_error**2 + LEAD_WEIGHT * of_lead[batch] * lead_error**2
            wrong_kind = functional.binary_cross_entropy_with_logits(found[:, :, 2:], beyond[batch])
            optimiser.zero_grad()
            (errors.mean() + BEYOND_WEIGHT * wrong_kind).backward()
            optimiser.step()
            schedule.step()

    weights = {name: array.numpy().astype(np.float16) for name, array in net.state_dict().items()}
    shipped = {name: array.astype(float) for name, array in weights.items()}
    lots = np.array_split(np.flatnonzero(unseen), 100)
    return weights, np.concatenate([network.outputs(shipped, _joined(games, n)) for n in lots])
