import enum
from collections import namedtuple
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from streamkit.task import TaskError, keys

texts = st.text() | st.binary().map(lambda data: data.decode(errors="surrogateescape")) | st.text("a\t\n\x0f\x10\x1f")
numbers = st.integers() | st.floats(allow_nan=False) | st.integers(-(10**70), 10**70)
scalars = texts | st.binary() | numbers | st.booleans() | st.none()
any_key = st.recursive(scalars, lambda inner: st.lists(inner, max_size=4).map(tuple), max_leaves=8)


def wire(key, encode=keys.encode):
    return encode(key).encode(errors="surrogateescape")


def strictly(key):
    """Python takes True for 1. The wire does not."""
    return tuple(map(strictly, key)) if isinstance(key, tuple) else (isinstance(key, bool), key)


@given(any_key)
@example(((), ((),), "", ("",)))
def test_a_key_survives_the_wire(key):
    for encode in (keys.encode, keys.encode_reversed):
        assert strictly(keys.decode(wire(key, encode).decode(errors="surrogateescape"))) == strictly(key)
        assert not set(wire(key, encode)) & set(range(14))


columns = [st.text("ab"), st.integers(0), st.integers(), texts, st.none()]
alike = st.lists(st.sampled_from(columns), max_size=3).flatmap(lambda kinds: st.lists(st.tuples(*kinds), min_size=1))


@given(alike | st.one_of([st.lists(kind, min_size=1, max_size=5) for kind in (*columns, any_key)]))
@example([("a", "b", "c"), ("d",)])
@example([("a", "b"), ("c",), ("d", "e", "f")])
def test_a_batch_decodes_as_its_keys_do(batch):
    encoded = list(map(keys.encode, batch))
    assert repr(list(keys.decode_all(encoded))) == repr(list(map(keys.decode, encoded)))


PAIRS = [st.tuples(kind, kind) for kind in (numbers, st.binary(), st.text(), st.text("a\t\x00\x1f "))]
rows = st.tuples(st.text("ab\t"), numbers) | st.tuples(st.text("ab\t"))


@given(st.one_of(*PAIRS, st.tuples(rows, rows)))
@example((-1, -1.5))
@example((2**53 + 1, float(2**53)))
@example((1e-7, 1.5e-7))
def test_byte_order_is_natural_order(pair):
    a, b = pair
    assert (wire(a) < wire(b), wire(a) == wire(b)) == (a < b, a == b)
    assert (wire(a, keys.encode_reversed) > wire(b, keys.encode_reversed)) == (a < b)


class Colour(enum.StrEnum):
    RED = "red"


@pytest.mark.parametrize(
    "a, b",
    [
        (1, 1.0),
        (0, -0.0),
        ((1, "a"), (1.0, "a")),
        (np.int64(3), 3),
        (Colour.RED, "red"),
        (namedtuple("P", "x")(1), (1,)),
    ],
)
def test_equal_keys_are_equal_bytes(a, b):
    assert keys.encode(a) == keys.encode(b)


def test_keys_of_different_types_stay_apart():
    different = [1, True, "1", b"1", (1,), None, "", b"", (), 0, False]
    assert len(set(map(keys.encode, different))) == len(different)


@pytest.mark.parametrize("key", [float("nan"), [1], {"a": 1}, Decimal("1.5"), (1, [2])], ids=repr)
def test_what_cannot_be_a_key_is_refused(key):
    with pytest.raises(TaskError, match="a key cannot be"):
        keys.encode(key)
