"""Template rendering. Every value is escaped, and none is ever marked as safe."""

import re
from collections.abc import Iterable
from contextvars import ContextVar
from decimal import Decimal
from operator import attrgetter
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from arpad.fide.exact import decimal
from arpad.model import InputError, RatingType, values
from arpad.model.messages import Message, sentence
from arpad.output import (
    book,
    check,
    club,
    forecast,
    live,
    need,
    norms,
    rated_period,
    standings,
    strength,
    text,
    timeline,
    working,
)
from arpad.web import advice, labels, namesakes, wording
from arpad.web.advice import Advice
from arpad.web.forms import Fields
from arpad.web.labels import Link
from arpad.web.links import Links
from arpad.web.wording import PageWording


class _PageInHand(NamedTuple):
    wording: PageWording
    advice: dict[str, Advice]
    sent: Fields | None
    """The form that led to the page."""


# Imported macros cannot see the variables of the page that calls them.
_page: ContextVar[_PageInHand] = ContextVar("page")


def _shown(value: object) -> str:
    """Any value as text, with the settings and commands in it in this page's words."""
    text = value if isinstance(value, str) else "" if value is None else str(value)
    return _page.get().wording.text(text) if isinstance(text, Message) else text


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_shown,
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


def _messages(error: InputError | str) -> list[Message] | list[str]:
    return error.messages() if isinstance(error, InputError) else [error]


def _pieces(message: str) -> list[Link]:
    """A message as text and links, without control characters."""
    # The bars keep the spaces at a piece's ends.
    pieces = _page.get().wording.pieces(message)
    return [Link(values.clean(f"|{label}|")[1:-1], address) for label, address in pieces]


def _advice(setting: str, form: Fields | None = None) -> Advice | None:
    """What the page says to do with a field. Several forms may have such a field."""
    page = _page.get()
    return page.advice.get(setting) if form in (None, page.sent) else None


# `~` and `%` would keep only a message's Python wording, so the templates use neither on one.
_TEMPLATES.filters.update(
    count=values.count,
    day=lambda date: f"{date.day} {date:%B %Y}",
    figure=text.figure,
    hundredths=decimal,
    join=lambda items, separator: separator.join(map(_shown, items)),
    messages=_messages,
    month=attrgetter("in_words"),
    namesakes=namesakes.told_apart,
    pieces=_pieces,
    sentence=sentence,
    signed=_signed,
    some=lambda items, *most: values.some(map(_shown, items), *most),
)
# A browser's date field would blank any other spelling.
_TEMPLATES.tests["day"] = lambda text: not text or bool(re.fullmatch(r"\d{4}-\d\d-\d\d", text))
_TEMPLATES.tests["refusal"] = lambda part: isinstance(part, InputError)
# The commands' sentences, so that both fronts say the same.
_TEMPLATES.globals.update(
    say={
        module.__name__.rpartition(".")[2]: module
        for module in (
            book,
            check,
            club,
            forecast,
            live,
            need,
            norms,
            rated_period,
            standings,
            strength,
            timeline,
            working,
        )
    },
    label_of=lambda setting: _page.get().wording.labels[setting],
    remedy_for=_advice,
    pairs=_pairs,
    labels=labels,
    TYPES=list(RatingType),
    BLANK=Fields(),
)


def render(template: str, links: Links, **context: Any) -> str:
    """An `error`, and any `notes` that name a field, are also shown beside the fields of `form`."""
    error, form = context.setdefault("error", None), context.get("form")
    words = wording.of_page(template)
    beside = advice.by_field(error, context.get("notes", ()), form, words.labels)
    token = _page.set(_PageInHand(words, beside, form))
    try:
        return _TEMPLATES.get_template(template).render(links=links, **context)
    finally:
        _page.reset(token)
