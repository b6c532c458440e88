import dataclasses
import inspect
import pickle
import subprocess
import sys
import typing
from functools import cached_property
from importlib.resources import files

import polars as pl
import pytest

import arpad
from arpad.progress import weighed
from tests.builders import EXAMPLES, HARBOUR


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("arpad.")


def of_function(function, name):
    hints = typing.get_type_hints(function)
    for each in [*inspect.signature(function).parameters, "return"]:
        if each not in ("self", "cls"):
            yield f"{name}({each})", hints.get(each, inspect.Parameter.empty)


def of_class(kind):
    """The annotations of its public fields, properties and methods, and of its constructor."""
    for name, hint in typing.get_type_hints(kind).items():
        if not name.startswith("_"):
            yield f"{kind.__name__}.{name}", hint
    for name, member in inspect.getmembers_static(kind):
        if isinstance(member, property | cached_property):
            member = member.fget if isinstance(member, property) else member.func
        member = getattr(member, "__func__", member)
        public = not name.startswith("_") or name in ("__new__", "__init__", "__call__")
        # `of` is how Arpad builds a result from its own inner records.
        if public and name != "of" and inspect.isfunction(member) and is_ours(member):
            yield from of_function(member, f"{kind.__name__}.{name}")


def faults_in(hint, exported):
    origin = typing.get_origin(hint)
    if hint is inspect.Parameter.empty:
        yield "has no annotation"
    elif hint is typing.Any:
        yield "is Any"
    elif isinstance(hint, list):  # A Callable's parameters.
        for each in hint:
            yield from faults_in(each, exported)
    elif isinstance(hint, typing.TypeVar):
        yield from faults_in(hint.__bound__, exported)
    elif origin is typing.Unpack:  # Keyword arguments, for which the caller needs no type.
        keywords = typing.get_type_hints(typing.get_args(hint)[0])
        yield from faults_in(list(keywords.values()), exported)
    elif origin:
        # NumPy's own aliases have Any for an array's shape.
        if not origin.__module__.startswith("numpy"):
            yield from faults_in([origin, *typing.get_args(hint)], exported)
    elif inspect.isclass(hint) and is_ours(hint) and hint not in exported:
        yield f"names {hint.__module__}.{hint.__name__}, which __init__.pyi does not export"


def faults(public):
    return [
        f"{where} {fault}"
        for thing in public
        for where, hint in (
            of_class(thing) if inspect.isclass(thing) else of_function(thing, thing.__name__)
        )
        for fault in faults_in(hint, public)
    ]


def test_the_public_names_are_annotated_with_public_types():
    assert faults([getattr(arpad, name) for name in arpad.__all__]) == []
    assert files("arpad").joinpath("py.typed").is_file()


def test_that_check_finds_each_kind_of_fault():
    def careless(games, k: dict[str, typing.Any]) -> list[arpad.Month | None]: ...

    assert faults([careless]) == [
        "careless(games) has no annotation",
        "careless(k) is Any",
        "careless(return) names arpad.model.months.Month, which __init__.pyi does not export",
    ]
    # Through a method, a property and a field.
    assert {"Book.publish(return)", "Book.latest(return)", "Need.steps"} <= {
        fault.split()[0] for fault in faults([arpad.Book, arpad.Need])
    }


def test_each_public_name_is_its_own_and_means_one_thing():
    stub = files("arpad").joinpath("__init__.pyi").read_text("utf-8")
    assert stub.count(" as ") == len(arpad.__all__)
    assert [getattr(arpad, name).__name__ for name in arpad.__all__] == dir(arpad)
    assert not hasattr(arpad, "absent")


def test_a_name_loads_only_its_own_modules():
    code = "import arpad, sys; arpad.calculate, arpad.need; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"arpad.formats", "polars", "pydantic", "typing_extensions"} & {*run.stdout.split()}


def test_frames_have_the_type_that_was_given():
    (kind,) = arpad.Replay.__parameters__
    assert typing.get_type_hints(arpad.Replay)["players"] is kind
    assert typing.get_type_hints(arpad.Comparison)["systems"] is kind
    assert kind.__default__ is pl.DataFrame


def test_results_are_frozen():
    period = arpad.rate(HARBOUR)
    for result in (period, period.players[0], period.players[0].calculation):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, dataclasses.fields(result)[0].name, None)


def test_errors_survive_a_trip_between_processes():
    with pytest.raises(arpad.InputError) as error:
        arpad.read("absent.trf")
    assert pickle.loads(pickle.dumps(error.value)).place.file == "absent.trf"


def test_an_upload_is_read_from_memory_and_its_name_is_never_opened():
    period = arpad.rate(arpad.Upload("absent.trf", HARBOUR.read_bytes()))
    assert period.player("Lindqvist").new_rating == 1920
    with pytest.raises(arpad.InputError, match="the file is empty") as error:
        arpad.rate(arpad.Upload(str(HARBOUR), b""))
    assert error.value.place.file == str(HARBOUR)


@pytest.mark.parametrize("command", ["replay", "compare"])
def test_explain_gives_the_commands_text_whatever_the_kind_of_frame(run, command):
    path = EXAMPLES / "club-night.csv"
    for games in (path, pl.read_csv(path).to_pandas(), pl.read_csv(path).to_arrow()):
        text = arpad.explain(getattr(arpad, command)(games))
        assert text.startswith(run(command, path).stdout.rstrip())


def test_explain_takes_the_books_results(tmp_path):
    book = arpad.Book.create(tmp_path / "b", EXAMPLES / "book/members.csv", month="2026-03")
    for result, said in [
        (book.add(HARBOUR, EXAMPLES / "book/april.csv"), "New to the book: Oisin Brenan"),
        (book.doubts(), "may be Brennan"),
        (book.events(), "Harbour Open"),
        (book.merge("Brenan", "Brennan"), "is merged into Brennan"),
        (book.publish("2026-04"), "Published the list of 2026-04"),
        (book.check(), "The book is sound"),
        (book.log(), "publish"),
        (arpad.expect(1500, 1700), "0.24"),
    ]:
        assert said in arpad.explain(result)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: arpad.explain(arpad.read(HARBOUR)), "a Tournament has no explanation"),
        (lambda: arpad.need_in([[HARBOUR]], "Varga", target=2420), "a list is not a report"),
        (lambda: arpad.plot(arpad.rate(HARBOUR), "a.png"), "no chart of a RatedPeriod"),
        (lambda: arpad.estimate_strength(pgn=HARBOUR), "Path is not text"),
        (lambda: arpad.convert(1800, "fide", None), "no survey of 'None'"),
    ],
)
def test_a_plausible_wrong_argument_gets_a_clear_error(call, cause):
    with pytest.raises(arpad.InputError, match=cause):
        call()


def test_one_opponent_needs_no_list():
    def need(opponents):
        return arpad.explain(arpad.need_in(HARBOUR, "Lindqvist", opponents, target=1930))

    assert need("2300") == need(2300) == need([2300])


@pytest.mark.parametrize(("sizes", "thousands"), [([4], 0), ([600] * 5, 3), ([2500, 1, 499], 3)])
def test_progress_counts_only_full_thousands(sizes, thousands):
    def progress(items, label, unit):
        for item in items:
            yield item
            counted.append(unit)

    counted = []
    assert list(weighed(progress, sizes, int, "Rating", "games")) == sizes
    assert counted == ["thousand games"] * thousands
