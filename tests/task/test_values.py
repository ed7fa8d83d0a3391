import json
from decimal import Decimal

import pytest
import ujson
from hypothesis import example, given
from hypothesis import strategies as st

from streamkit.task import TaskError, plain, values

texts = st.text() | st.binary().map(lambda data: data.decode(errors="surrogateescape"))
scalars = texts | st.integers() | st.floats(allow_nan=False) | st.booleans() | st.none()
documents = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=10)


@given(st.lists(documents | st.binary(), min_size=1))
@example([10**40, -(2**63) - 1, 2**64, 1e-5, 5e-324, -0.0, float("inf"), "a/b", "\x00"])
def test_values_survive_the_wire_whichever_library_decodes(items):
    encoded = list(map(values.encode, items))
    assert all(text.isascii() and not set(text) & set("\t\r\n") for text in encoded)
    for values._loads in (json.loads, ujson.loads):
        assert repr(values.decode_all(encoded)) == repr(items)


def test_json_makes_lists_of_tuples_and_strings_of_dict_keys():
    assert values.decode(values.encode({1: (2, 3)})) == {"1": [2, 3]}


@pytest.mark.parametrize("encode", [values.encode, plain.encode])
@pytest.mark.parametrize("value", [Decimal("0.10"), {"price": [Decimal(1)]}, {1, 2}, [b"x"], {(1, 2): 3}], ids=repr)
def test_what_json_cannot_hold_is_refused(value, encode):
    with pytest.raises(TaskError, match="JSON cannot hold"):
        encode(value)


@pytest.mark.parametrize(
    "item, text",
    [
        ("a\tb", "a\tb"),
        (("a", 1, None), "a\t1\tnull"),
        (b"\xff", "\udcff"),
        ({"é": ["\n"]}, '{"é": ["\\n"]}'),
        (1e-5, "1e-05"),
    ],
)
def test_plain_output(item, text):
    assert plain.encode(item) == text


@pytest.mark.parametrize("item", ["a\nb", "a\r", b"\n", ("a\tb", 1)])
def test_what_would_break_a_line_or_a_column_is_refused(item):
    with pytest.raises(TaskError):
        plain.encode(item)
