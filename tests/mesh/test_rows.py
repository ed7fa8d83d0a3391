import datetime
import enum
import json
import sqlite3
import uuid
from collections import namedtuple
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from streamkit.mesh import query, shares
from streamkit.mesh.errors import Refusal


@dataclass
class Data:
    x: object


@dataclass
class Private:
    x: int
    _secret: str = "hidden"


class Slotted:
    __slots__ = ("_secret", "unset", "x")

    def __init__(self):
        self.x, self._secret = 1, "hidden"


class Colour(enum.Enum):
    RED = "red"


def cursor():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    return database.execute("select 1 as x")


def written(result, options=b""):
    asked = query.parse(options)
    return json.loads(shares.merged([shares.Builder(asked, 1000).add(result).share()], [], asked))


Named = namedtuple("Named", "x")
ONES = [{"x": 1}, Data(1), Private(1), Slotted(), Named(1), SimpleNamespace(x=1, _secret="hidden")]


@pytest.mark.parametrize("row", ONES, ids=lambda row: type(row).__name__)
def test_an_object_is_one_row_of_its_public_fields(row):
    assert written(row) == written([row]) == written(iter([row])) == [{"x": 1}]


def test_tables_and_cursors_are_rows():
    assert written(cursor()) == written(pa.table({"x": [1]})) == [{"x": 1}]


@pytest.mark.parametrize(
    "value, expected",
    [
        ("text", "text"),
        (Decimal("19.90"), 19.9),
        (datetime.date(2025, 1, 2), "2025-01-02"),
        (uuid.UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        (Path("a/b"), "a/b"),
        (Colour.RED, "red"),
        (np.float64(1.5), 1.5),
        (np.int32(2), 2),
        (float("nan"), None),
        (2**70, 2**70),
    ],
)
def test_a_value_has_a_json_form_in_a_row_or_alone(value, expected):
    assert written(Data(value)) == [{"x": expected}]
    assert written({"x": value}, b"union=x&count") == [{"x": expected, "count": 1}]
    assert written(value) == [{"value": expected}]


def test_none_is_no_rows():
    assert written(None) == written([]) == []


def test_private_fields_stay_private_inside_a_row():
    assert written({"_id": 1, "in": [Private(1), Slotted()]}) == [{"_id": 1, "in": [{"x": 1}, {"x": 1}]}]


@pytest.mark.parametrize("row", [{"x": float("inf")}, Data(-np.inf)])
@pytest.mark.parametrize("options", [b"", b"max=x"])
def test_infinity_does_not_pass_for_a_missing_number(row, options):
    with pytest.raises(Refusal, match='"x" is infinite'):
        written([row], options)
