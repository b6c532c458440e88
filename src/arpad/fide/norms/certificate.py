"""The figures that FIDE's IT1 certificate asks for."""

from collections import Counter

from arpad.fide import titles
from arpad.fide.norms.conditions import Figure
from arpad.fide.norms.facts import NO_FEDERATION
from arpad.fide.norms.norm import Norm

_COUNTED_TITLES = "GM", "IM", "FM", "WGM", "WIM", "WFM"


def certificate(norm: Norm) -> dict[str, Figure]:
    """Each figure by its label. None is one that the report does not settle."""
    opponents, setting = [game.opponent for game in norm.games], norm.entry.setting
    own, required = norm.player.federation, norm.score_required
    met, held = Counter(p.federation for p in opponents), Counter(p.title for p in opponents)
    foreign = len(opponents) - sum(met[each] for each in {own, NO_FEDERATION})
    figures: dict[str, Figure] = {
        "Games": len(opponents),
        "Not from own federation": foreign if own and not met[None] else None,
        "From the host federation": met[setting.host] if setting.host and not met[None] else None,
        "Rated opponents": sum(bool(each.rating) for each in opponents),
        "Titled opponents": sum(held[each] for each in titles.TITLED),
        **{f"{title}s": held[title] for title in _COUNTED_TITLES},
        "Rating average": norm.average,
        "Score required": required,
        "Score achieved": norm.score,
        "Exceeded by": None if required is None or norm.score < required else norm.score - required,
    }
    if setting.host and setting.foreigners:
        labels = (
            "rated players from abroad",
            "their federations",
            "their GM, IM, WGM and WIM titles",
        )
        figures |= {
            f"1.4.3d: {label}": n for label, n in zip(labels, setting.foreigners[0], strict=True)
        }
    return figures
