import dataclasses
import pickle
from importlib.resources import files

import pytest

import arpad
from arpad.formats.files import Upload
from tests.builders import HARBOUR


def test_every_public_name_exists_and_is_typed():
    assert all(callable(getattr(arpad, name)) for name in arpad.__all__)
    assert files("arpad").joinpath("py.typed").is_file()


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
    period = arpad.rate(Upload("absent.trf", HARBOUR.read_bytes()))
    assert period.player("Lindqvist").new_rating == 1920
    with pytest.raises(arpad.InputError, match="the file is empty") as error:
        arpad.rate(Upload(str(HARBOUR), b""))
    assert error.value.place.file == str(HARBOUR)
