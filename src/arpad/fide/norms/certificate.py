"""The figures that FIDE's IT1 certificate asks for."""

from collections import Counter
from decimal import Decimal

from arpad.fide import titles
from arpad.fide.norms.facts import NO_FEDERATION
from arpad.fide.norms.norm import Norm
from arpad.model import points

_COUNTED_TITLES = "GM", "IM", "FM", "WGM", "WIM", "WFM"

Figures = dict[str, int | Decimal | None]
"""Each figure by its label. None is one that the report does not settle."""


def certificate(norm: Norm) -> Figures:
    large = {
        f"1.4.3d: {label}": number
        for label, number in of_the_field(norm).items()
        if number is not None
    }
    return {"Games": len(norm.games)} | of_opponents(norm) | of_the_result(norm) | large


def of_opponents(norm: Norm) -> Figures:
    opponents, host = [game.opponent for game in norm.games], norm.entry.setting.host
    own = norm.player.federation
    met, held = Counter(p.federation for p in opponents), Counter(p.title for p in opponents)
    foreign = len(opponents) - sum(met[each] for each in {own, NO_FEDERATION})
    return {
        "Federations": None if met[None] else len(met.keys() - {NO_FEDERATION}),
        "Not from own federation": foreign if own and not met[None] else None,
        "From the host federation": met[host] if host and not met[None] else None,
        "Rated opponents": sum(bool(each.rating) for each in opponents),
        "Titled opponents": sum(held[each] for each in titles.TITLED),
        **{f"{title}s": held[title] for title in _COUNTED_TITLES},
    }


def of_the_result(norm: Norm) -> Figures:
    required = norm.score_required
    return {
        "Rating average": norm.average,
        "Score required": required,
        "Score achieved": norm.score,
        "Exceeded by": None
        if required is None or norm.score < required
        else points(int(100 * (norm.score - required))),
    }


def of_the_field(norm: Norm) -> Figures:
    """What exempts a large Swiss (1.4.3d), counted in its poorest round. Other events have none."""
    setting = norm.entry.setting
    labels = "rated players from abroad", "their federations", "their GM, IM, WGM and WIM titles"
    if not setting.foreigners:
        return {}
    return dict(zip(labels, setting.foreigners[0] if setting.host else [None] * 3, strict=True))
