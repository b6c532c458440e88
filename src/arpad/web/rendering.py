"""Template rendering. Every value is escaped, and none is ever marked as safe."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from arpad.fide.exact import decimal
from arpad.model import Month, RatingType, values
from arpad.output import book, need, norms, rated_period, strength, text, working
from arpad.web.forms import Fields
from arpad.web.links import Links

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: "" if value is None else value,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def _signed(change: int | Decimal, places: int = 2) -> str:
    if isinstance(change, Decimal):
        return text.figure(change, places, sign=True)
    return f"{change:+}" if change else "0"


def _pairs(choices: Iterable[str], capitals: bool = False) -> list[tuple[str, str]]:
    """The options of a menu whose labels are its values."""
    return [(each, each.capitalize() if capitals else each) for each in choices]


def _month(month: Month) -> str:
    return f"{month.first_day:%B %Y}"


_TEMPLATES.filters.update(
    clean=lambda error: values.clean(str(error)),
    count=values.count,
    figure=text.figure,
    hundredths=decimal,
    month=_month,
    sentence=lambda words: f"{words.removesuffix('.')}.",
    signed=_signed,
    some=values.some,
)
# A browser's date field would blank any other spelling.
_TEMPLATES.tests["day"] = lambda text: not text or bool(re.fullmatch(r"\d{4}-\d\d-\d\d", text))
# The commands' sentences, so that both fronts say the same.
_TEMPLATES.globals.update(
    say={
        module.__name__.rpartition(".")[2]: module
        for module in (book, need, norms, rated_period, strength, working)
    },
    pairs=_pairs,
    TYPES=list(RatingType),
    BLANK=Fields(),
)


def render(template: str, links: Links, **context: Any) -> str:
    return _TEMPLATES.get_template(template).render({"links": links, "error": None, **context})
