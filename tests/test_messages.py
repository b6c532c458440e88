"""Messages as data, and the rule that only a front spells an option or a command."""

import ast
import inspect
import pickle
import re
import typing
from functools import reduce
from pathlib import Path
from string import Formatter

import click
import pytest

import arpad
from arpad import Command, Importance, InputError, Message, Place, Setting
from arpad.cli import arpad as cli
from arpad.model.errors import MAX_FAULTS, Faults
from arpad.model.messages import assumption, by_importance, joined, sentence, warning, worded
from arpad.output import text
from arpad.output.export import all_worded
from arpad.output.options import as_typed, for_terminal

SOURCE = Path(arpad.__file__).parent
TREES = {
    path.relative_to(SOURCE).as_posix(): ast.parse(path.read_text("utf-8"))
    for path in sorted(SOURCE.rglob("*.py"))
}
# Only `arpad serve` reaches this file's messages, and the library has no such call.
SERVER = "web/server.py"
SPELT = re.compile(
    rf"(?<![\w-])--(?:[a-z]|$)|(?<![\w.])arpad (?:{'|'.join(cli.list_commands(None))})\b"
)


def spelt_in(tree):
    """The string literals that spell an option or a command. Docstrings are not messages."""
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    # A literal that is only dashes is a blank in a file, unless a value follows in an f-string.
    in_f_strings = {
        id(part)
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr)
        for part in node.values
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            literal = node.value if id(node) in in_f_strings else f"{node.value} "
            if id(node) not in docstrings and SPELT.search(literal):
                yield node


def constants(node):
    """The literals that an argument may be."""
    if isinstance(node, ast.IfExp):
        return [*constants(node.body), *constants(node.orelse)]
    return [node.value] if isinstance(node, ast.Constant) else []


def named_in(tree):
    """Each Setting and Command that is written out, with its line."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.args:
            called = ast.unparse(node.func).rpartition(".")[2]
            for first in constants(node.args[0]):
                yield from ((node.lineno, each) for each in named_by(called, first, node.args[1:]))


def named_by(called, first, rest):
    if called in ("Message", "warning", "assumption"):
        yield from (Setting(name) for _, name, _, _ in Formatter().parse(first) if name)
    elif called == "Setting":
        yield from (Setting(first, value) for value in (rest and constants(rest[0])) or [None])
    elif called == "Command":
        calls = (each for each in ast.walk(ast.Tuple(rest)) if isinstance(each, ast.Call))
        settings = (
            setting
            for call in calls
            if ast.unparse(call.func) == "Setting"
            for name in constants(call.args[0])
            for setting in named_by("Setting", name, call.args[1:])
        )
        yield Command(first, tuple(settings))


def options_of(command):
    if isinstance(command, click.Group):
        return set().union(
            *(options_of(command.get_command(None, n)) for n in command.list_commands(None))
        )
    return {name for each in command.params for name in (*each.opts, *each.secondary_opts)}


def keywords_of(call):
    if call in (arpad, arpad.Book):
        members = (getattr(call, name) for name in dir(call) if not name.startswith("_"))
        return set().union(*(keywords_of(m) for m in members if inspect.isroutine(m)))
    names = set(inspect.signature(call).parameters)
    for hint in typing.get_type_hints(call).values():
        if typing.get_origin(hint) is typing.Unpack:
            names |= typing.get_type_hints(typing.get_args(hint)[0]).keys()
    return names


def in_the_terminal(part, command=cli):
    if isinstance(part, Setting):
        return as_typed(part).split()[0] in options_of(command)
    for word in as_typed(Command(part.name)).strip("`").split()[1:]:
        if not (command := isinstance(command, click.Group) and command.get_command(None, word)):
            return False
    return all(in_the_terminal(setting, command) for setting in part.arguments)


@pytest.fixture(scope="module")
def in_the_library():
    every_keyword = keywords_of(arpad) | keywords_of(arpad.Book)

    def in_the_library(part):
        if isinstance(part, Setting):
            return part.name in every_keyword
        call = reduce(lambda owner, name: getattr(owner, name, None), part.name.split("."), arpad)
        return callable(call) and all(each.name in keywords_of(call) for each in part.arguments)

    return in_the_library


def test_only_the_command_line_spells_its_options_and_commands():
    spelt = [
        f"{file}:{node.lineno}: {node.value}"
        for file, tree in TREES.items()
        if not file.startswith("cli/") and file not in ("output/options.py", SERVER)
        for node in spelt_in(tree)
    ]
    assert not spelt, "\n".join(spelt)


def test_every_setting_and_command_exists_in_both_fronts(in_the_library):
    named = [(file, *each) for file, tree in TREES.items() for each in named_in(tree)]
    assert {Setting("rating_list"), Command("Book.publish")} <= {part for *_, part in named}
    unknown = [
        f"{file}:{line}: {part}"
        for file, line, part in named
        # The web's own messages reach no other front, and tests/web/test_wording.py checks them.
        if not (file.startswith("web/") or (in_the_terminal(part) and in_the_library(part)))
    ]
    assert not unknown, "\n".join(unknown)


@pytest.mark.parametrize(
    ("code", "spelt"),
    [
        ('x = "see --list"', True),
        ('x = f"Leave out --{name}"', True),
        ('x = f"{why}. Run: arpad book publish"', True),
        ('"""The options of `arpad top`, such as --women."""', False),
        ('x = "--", "+--", "SELECT 1 -- a comment", "ratings.arpad book"', False),
    ],
)
def test_the_search_for_spelt_words(code, spelt):
    assert any(spelt_in(ast.parse(code))) == spelt


@pytest.mark.parametrize(
    ("code", "terminal", "library"),
    [
        ('Message("Give {rating_list}")', True, True),
        ('Message("Give {list}")', True, False),
        ('warning("Give {mnth}")', False, False),
        ('Setting("floor", False)', True, True),
        ('Setting("floor")', False, True),
        ('Command("Book.create", (Setting("month"),))', True, True),
        ('Command("Book.init")', True, False),
        ('Command("Book.preview")', False, True),
        ('Command("Book.check", (Setting("month"),))', False, False),
    ],
)
def test_the_search_for_unknown_names(in_the_library, code, terminal, library):
    _, part = next(named_in(ast.parse(code)))
    assert (in_the_terminal(part), in_the_library(part)) == (terminal, library)


@pytest.mark.parametrize(
    ("part", "python", "terminal"),
    [
        (Setting("list_month"), "`list_month`", "--list-month"),
        (Setting("rating_list"), "`rating_list`", "--list"),
        (Setting("rules", "2024-03"), "`rules='2024-03'`", "--rules 2024-03"),
        (Setting("floor", False), "`floor=False`", "--no-floor"),
        (Setting("confirm", True), "`confirm=True`", "--yes"),
        (Command("Book.create"), "`Book.create()`", "`arpad book init`"),
        (
            Command("Book.edit", ("Ana Silva", Setting("id", "7"))),
            "`Book.edit('Ana Silva', id='7')`",
            "`arpad book edit 'Ana Silva' --id 7`",
        ),
    ],
)
def test_each_front_has_its_own_words(part, python, terminal):
    message = Message("Try {}", part)
    assert (message, for_terminal(message)) == (f"Try {python}", f"Try {terminal}")


def test_a_users_text_is_never_taken_for_a_setting():
    message = Message("{} is too late. Give {month}", "{type} {} Cup")
    assert for_terminal(message) == "{type} {} Cup is too late. Give --month"
    assert worded("plain {month}", as_typed) == "plain {month}"


def test_composing_keeps_the_settings_and_the_highest_importance():
    whole = sentence(joined("; ", ["Late", assumption("give {month}"), warning("or {type}")]))
    assert for_terminal(whole) == "Late; give --month; or --type."
    assert whole.importance is Importance.WARNING
    assert sentence(whole) == whole
    assert joined(", ", []) == ""


def test_notes_come_once_each_and_the_most_important_first():
    notes = ["detail", assumption("b"), warning("w"), assumption("a"), "detail"]
    assert by_importance(notes) == ("w", "b", "a", "detail")


def test_a_message_survives_a_trip_between_processes():
    sent = warning("{}: give {month}, or run {}", "{odd}", Command("Book.add", ("a",)))
    got = pickle.loads(pickle.dumps(sent))
    assert (got, got.parts, got.importance) == (sent, sent.parts, Importance.WARNING)


def test_paragraphs_tables_and_records_word_their_messages():
    give = Message("give {month}")
    assert text.note(give) == "Note: give --month."
    assert text.table([give, "B"], [[give, give], [give]], "<<").count("give --month") == 4
    assert all_worded({"a": [{"b": give}], "c": 1}, for_terminal) == {
        "a": [{"b": "give --month"}],
        "c": 1,
    }


def test_a_command_is_not_broken_across_lines():
    wrapped = text.paragraph(Message("{} run {}", "x" * 65, Command("Book.publish")))
    assert wrapped.splitlines()[1] == "`arpad book publish`"


def test_a_norms_remarks_reach_the_text_and_the_records(run, run_json):
    asked = "need", 2400, *["2500:1"] * 8, 2500, "--norm", "GM"
    assert "give --list" in " ".join(run(*asked).stdout.split())
    assert any("give --list" in each for each in run_json(*asked)["open_conditions"])
    need = arpad.need(2400, [(2500, 1)] * 8, [2500], norm="GM")
    assert Setting("rating_list") in need.deciding.norm.conditions[1].remark.parts
    assert arpad.explain(need) + "\n" == run(*asked).stdout


def fault(line, cause="bad result", file="a.csv", remedy="Correct it"):
    return InputError(cause, remedy, Place(file, line))


def gathered(*errors):
    faults = Faults()
    for error in errors:
        with faults.caught():
            raise error
    with pytest.raises(InputError) as raised:
        faults.raise_any()
    return raised.value


def test_an_error_says_where_what_and_what_to_do():
    assert str(InputError("bad", "Fix it")) == "bad. Fix it."
    assert str(fault(None)) == "a.csv: bad result. Correct it."
    error = fault(3, remedy=Message("Give {month}"))
    assert list(map(for_terminal, error.messages())) == ["a.csv, line 3: bad result. Give --month."]
    assert error.settings == (Setting("month"),)


def test_faults_come_file_by_file_in_order_of_lines_and_once_each():
    error = gathered(fault(9, "x", "b.csv"), fault(5, "y"), fault(2, "z", "b.csv"), fault(5, "y"))
    assert [(f.cause, *f.place) for f in error.faults] == [
        ("z", "b.csv", 2),
        ("x", "b.csv", 9),
        ("y", "a.csv", 5),
    ]
    assert (error.cause, error.place) == ("z", Place("b.csv", 2))
    assert len(gathered(error, fault(1)).faults) == 4
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_a_fault_that_recurs_is_told_once_with_its_lines():
    assert gathered(fault(4), fault(2)).messages() == ["a.csv, lines 2, 4: bad result. Correct it."]
    (told,) = gathered(*map(fault, range(1, 14))).messages()
    assert told.startswith("a.csv, lines 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 3 more: ")


def test_very_many_faults_are_cut_short():
    told = gathered(*(fault(n, f"bad {n}") for n in range(1, 61))).messages()
    assert (len(told), told[-1]) == (51, "There are 10 more faults.")
    faults = Faults()
    for line in range(1, MAX_FAULTS):
        faults.add(fault(line))
    with pytest.raises(InputError, match="Reading stopped after 1,000 faults"):
        faults.add(fault(MAX_FAULTS))


def test_without_faults_nothing_is_raised_and_other_errors_pass():
    faults = Faults()
    with pytest.raises(KeyError), faults.caught():
        raise KeyError
    assert not faults
    faults.raise_any()
