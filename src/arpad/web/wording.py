"""Settings and commands in the web's words: a field's label, a part of the desk, a parameter."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from urllib.parse import urlencode

from arpad.model import InputError
from arpad.model.messages import (
    Command,
    Message,
    Setting,
    Wording,
    sentence,
    without_advice,
    worded,
)
from arpad.web import labels
from arpad.web.labels import ACTIONS, DESK, Labels, Link

# The part of the desk that runs each command, and the parameters that take its arguments there.
_AT_THE_DESK = {
    "Book.create": ("start",),
    "Book.add": ("add",),
    "Book.game": ("games",),
    "Book.games": ("games",),
    "Book.members": ("members",),
    "Book.add_members": ("members",),
    "Book.doubts": ("settle",),
    "Book.publish": ("publish", "month"),
    "Book.undo": ("undo",),
    "Book.events": ("events",),
    "Book.remove": ("events", "event"),
    "Book.restore": ("events", "event"),
    "Book.player": ("player", "who"),
    "Book.edit": ("player", "who"),
    "Book.set": ("player", "who"),
    "Book.unset": ("player", "who"),
    "Book.merge": ("player", "who", "into"),
    "Book.separate": ("player", "who"),
    "Book.set_rules": ("rules",),
    "Book.log": ("log",),
}
_DESK_FORMS = {
    "add": labels.ADD,
    "player": labels.PLAYER,
    "publish": labels.PUBLISH,
    "start": labels.START,
}
_SHARED_FIELDS = {"lichess": "user", "chesscom": "user"}
_DOWNLOAD = Setting("rating_list", "fide")
"""Only whoever starts the server can ask for it."""
_PARAMETERS = {"all": "inactive"}
_PLACEHOLDERS = "FILE", "NAME", "NUMBER"


@dataclass(frozen=True)
class PageWording:
    """The wording of one page, with the labels of its form."""

    labels: Labels = field(default_factory=dict)
    at_desk: bool = False

    def __call__(self, part: Setting | Command) -> str:
        return self.link(part).label

    def link(self, part: Setting | Command) -> Link:
        """What a setting or a command is called here, and its address if that is elsewhere."""
        if isinstance(part, Command):
            if self.at_desk and part.name == "check":
                return Link("the page “Rate a report”", "/report")
            if self.at_desk and part.name in _AT_THE_DESK:
                return _desk_link(part)
            return Link(_not_offered(part))
        given = isinstance(part.value, str) and part.value not in _PLACEHOLDERS
        value = f" ({part.value})" if given else ""
        if label := self.labels.get(_field(part)):
            return Link(f"“{label}”{value}")
        for place, form in _DESK_FORMS.items():
            if self.at_desk and (label := form.get(part.name)):
                return Link(f"“{label}”{value} under “{DESK[place].label}”", DESK[place].address)
        return Link(_not_offered(part))

    def text(self, message: str) -> str:
        """A message in this page's words."""
        return "".join(piece.label for piece in self.pieces(message))

    def pieces(self, message: str) -> Iterator[Link]:
        """A message in this page's words, cut where its links begin and end."""
        if not isinstance(message, Message):
            yield Link(message)
        elif self.at_desk:
            yield from (Link(p) if isinstance(p, str) else self.link(p) for p in message.parts)
        else:
            yield Link(_for_visitors(message, self, self.labels))


_PAGES = {
    "calculator.html": PageWording(labels.CALCULATOR),
    "report.html": PageWording(labels.REPORT | labels.OWN_FACTS),
    "strength.html": PageWording(labels.STRENGTH),
    "fit.html": PageWording(labels.FIT),
    "follow.html": PageWording(labels.FOLLOW),
    "convert.html": PageWording(labels.CONVERT),
    "desk/start.html": PageWording(labels.START, at_desk=True),
    "desk/home.html": PageWording(labels.ADD, at_desk=True),
    "desk/publish.html": PageWording(labels.PUBLISH, at_desk=True),
    "desk/events.html": PageWording(labels.REASON, at_desk=True),
    "desk/player.html": PageWording(labels.PLAYER, at_desk=True),
    "desk/games.html": PageWording(labels.GAME, at_desk=True),
    "desk/members.html": PageWording(labels.MEMBERS, at_desk=True),
    "desk/rules.html": PageWording(labels.RULES, at_desk=True),
}


def of_page(template: str) -> PageWording:
    return _PAGES.get(template) or PageWording(at_desk=template.startswith("desk/"))


def for_api(message: str, parameters: Container[str]) -> str:
    """A message in the words of an API call that takes these parameters."""

    def as_parameter(part: Setting | Command) -> str:
        if isinstance(part, Command) or part.name not in offered:
            return _not_offered(part)
        name = _PARAMETERS.get(part.name, part.name)
        value = str(part.value).lower() if isinstance(part.value, bool) else part.value
        return f"`{name}`" if value is None else f"`{name}={value}`"

    named = (p.name for p in getattr(message, "parts", ()) if isinstance(p, Setting))
    offered = {name for name in named if _PARAMETERS.get(name, name) in parameters}
    return _for_visitors(message, as_parameter, offered)


def remedies(error: InputError) -> dict[str, Message]:
    """For each field that an error names, the first remedy that names it.

    A field that a remedy offers only after its first sentence is an alternative, and not at fault.
    """
    return {
        _field(setting): sentence(fault.remedy)
        for fault in reversed(error.faults)
        for setting in InputError(fault.cause, without_advice(fault.remedy)).settings
    }


def _field(setting: Setting) -> str:
    return _SHARED_FIELDS.get(setting.name, setting.name)


def _for_visitors(message: str, wording: Wording, fields: Container[str]) -> str:
    """A message without its advice to run a command, or to fill in a field that is not there."""

    def can_use(part: Setting | Command) -> bool:
        return isinstance(part, Setting) and _field(part) in fields and part != _DOWNLOAD

    return worded(without_advice(message, can_use), wording)


def _desk_link(command: Command) -> Link:
    if Setting("status", "member") in command.arguments:
        command = Command("Book.members")
    place, *parameters = _AT_THE_DESK[command.name]
    label, address = DESK[place]
    given = [a for a in command.arguments if isinstance(a, str) and a not in _PLACEHOLDERS]
    text = f"“{ACTIONS[command.name]}” under “{label}”" if command.name in ACTIONS else f"“{label}”"
    if query := dict(zip(parameters, given, strict=False)):
        subject = f"event {query['event']}" if "event" in query else " and ".join(query.values())
        return Link(f"{text} ({subject})", f"{address}?{urlencode(query)}")
    return Link(text, address)


def _not_offered(part: Setting | Command) -> str:
    name = part.name.rpartition(".")[2].replace("_", " ")
    return (
        f"the {'command' if isinstance(part, Command) else 'setting'} “{name}” (not offered here)"
    )
