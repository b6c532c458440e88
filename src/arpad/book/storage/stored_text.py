"""The part of a message that a book may store: its facts, in no front's words."""

from itertools import takewhile

from arpad.model.messages import Message

_CLAUSE_STARTS = ". ", "; ", " ("


def without_advice(text: str) -> str:
    """The text up to the sentence, clause or bracket that first names a setting or a command."""
    if not isinstance(text, Message):
        return text
    plain = list(takewhile(lambda part: isinstance(part, str), text.parts))
    facts = "".join(map(str, plain))
    if len(plain) == len(text.parts):
        return facts
    end = max(map(facts.rfind, _CLAUSE_STARTS))
    return facts[:end] if end > 0 else facts.rsplit(", ", 1)[0].rstrip()
