"""What a page says beside a field: the remedy of an error, or a note that names the field."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from arpad.model import InputError, Place
from arpad.model.messages import Message, Setting, sentence
from arpad.model.values import quote
from arpad.web import wording
from arpad.web.forms import Fields
from arpad.web.labels import Labels


class Advice(NamedTuple):
    text: Message
    kind: Literal["remedy", "alternative", "note"]
    """A remedy is for a field that is at fault. An alternative is another way past the error."""


def by_field(
    error: object, notes: Iterable[str], form: Fields | None, labels: Labels
) -> dict[str, Advice]:
    """The most pressing advice for each field, under the name of its setting."""
    found = _naming(notes, "note")
    if isinstance(error, InputError):
        found |= _naming((fault.remedy for fault in error.faults), "alternative")
        at_fault = _labelled(error, labels) or (_mistyped(error, form) if form else {})
        at_fault |= wording.remedies(error)
        found |= {name: Advice(remedy, "remedy") for name, remedy in at_fault.items()}
    return found


def _naming(texts: Iterable[str], kind: Literal["alternative", "note"]) -> dict[str, Advice]:
    return {
        part.name: Advice(sentence(text), kind)
        for text in reversed(list(texts))
        if isinstance(text, Message)
        for part in text.parts
        if isinstance(part, Setting)
    }


def _labelled(error: InputError, labels: Labels) -> dict[str, Message]:
    """A fault whose place is a field's label is that field's."""
    remedies = {fault.place: sentence(fault.remedy) for fault in error.faults}
    return {
        name: remedy for name, label in labels.items() if (remedy := remedies.get(Place(label)))
    }


def _mistyped(error: InputError, form: Fields) -> dict[str, Message]:
    """An error that quotes what one field holds, and names no line of a file, is that field's."""
    quoted = [name for name, text in form.filled() if quote(text) in error.cause]
    in_a_file = error.place and error.place.line
    return {quoted[0]: sentence(error.remedy)} if len(quoted) == 1 and not in_a_file else {}
