"""Settings and commands as they are typed in a terminal."""

import shlex

from arpad.model.messages import Command, Setting, worded

# Any other setting's option is its name, and any other command is its call in lower case.
_OPTIONS = {
    Setting("rating_list"): "--list",
    Setting("path"): "--book",
    Setting("games_played"): "--games",
    Setting("from_pool"): "--from",
    Setting("to_pool"): "--to",
    Setting("follow"): "--player",
    Setting("history_file"): "--history",
    Setting("anchors"): "--anchor",
    Setting("prizes"): "--prize",
    Setting("systems"): "--system",
    Setting("first"): "--from",
    Setting("last"): "--to",
    Setting("confirm", True): "--yes",
    Setting("revision", "1"): "--original",
}
_COMMANDS = {
    "calculate": "calc",
    "clear_cache": "cache clear",
    "estimate_strength": "strength",
    "Book.add_members": "book members",
    "Book.create": "book init",
    "Book.from_export": "book import",
    "Book.set_rules": "book rules",
}


def as_typed(part: Setting | Command) -> str:
    if isinstance(part, Command):
        name = _COMMANDS.get(part.name) or part.name.lower().replace(".", " ")
        arguments = (shlex.quote(a) if isinstance(a, str) else as_typed(a) for a in part.arguments)
        return f"`{' '.join(['arpad', name, *arguments])}`"
    if part in _OPTIONS:
        return _OPTIONS[part]
    option = _OPTIONS.get(Setting(part.name)) or f"--{part.name.replace('_', '-')}"
    if isinstance(part.value, str):
        return f"{option} {_quoted(part.value) if part.name == 'columns' else part.value}"
    return option.replace("--", "--no-") if part.value is False else option


def _quoted(text: str) -> str:
    """In double quotes, which every shell takes, unless a shell would change the text there."""
    return shlex.quote(text) if set(text) & set('"$`!\\') else f'"{text}"'


def for_terminal(text: str) -> str:
    return worded(text, as_typed)
