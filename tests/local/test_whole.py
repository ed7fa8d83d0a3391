"""Sorting an arena whole gives just what merging runs gives, down to the order of equal keys."""

import random
import resource
from contextlib import closing
from itertools import pairwise
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from streamkit.local import Options, memory
from streamkit.local.columns import Strings
from streamkit.local.records import TEXT, Records
from streamkit.local.shuffle import coding, exchange, ordering, partitioners, runs, stems, whole
from streamkit.local.shuffle.digits import Scale, Spread, planes_of

pieces = st.sampled_from([b"", b"0", b"9", b"\0", b"\xff", b"\x01", b"a-long-shared-prefix/"])
some_keys = st.lists(st.lists(pieces, max_size=6).map(b"".join) | st.binary(max_size=9), min_size=1, max_size=20)


@given(st.lists(some_keys, min_size=1, max_size=3), st.integers(0, 54))
def test_codes_never_fall_as_keys_rise_and_exact_ones_tell_all_keys_apart(batches, bits):
    columns = [Strings.of(keys).slices for keys in batches]
    longest = max(len(key) for keys in batches for key in keys)
    scale = Scale.of(Spread.over(Spread.of(keys, planes_of(keys, longest)) for keys in columns), bits)
    coded = sorted({pair for keys in columns for pair in zip(keys.tolist(), scale.codes(planes_of(keys, longest)))})
    assert all(0 <= code < 1 << bits for _, code in coded)
    assert all(low < high if scale.exact else low <= high for (_, low), (_, high) in pairwise(coded))


@pytest.fixture(autouse=True)
def small_sizes(monkeypatch):
    for module, name, size in (
        (exchange, "MIN_HELD", 0),
        (exchange, "SMALL", 5000),
        (exchange, "POOL", 4),
        (runs, "RUN_BYTES", 30_000),
        (runs, "MAX_RUN_ROWS", 500),
        (whole, "STRIDE", 100_000),
        (whole, "BATCH", 20_000),
        (coding, "SAMPLE", 2000),
        (stems, "MIN_KEYS", 1),
        (stems, "SAMPLE", 16),
    ):
        monkeypatch.setattr(module, name, size)


def shuffled(tmp_path, keys, partitions=1, budget=1 << 24, width=0):
    """Return the partitions, and whether they were sorted whole. Tasks of uneven sizes finish out of order."""
    rng = random.Random(2)
    pairs = [(key, b"%032d" % n * rng.choice([1] * 300 + [2000])) for n, key in enumerate(keys)]
    if width:
        pairs = [(key, b"%0*d" % (width - len(key), n)) for n, key in enumerate(keys)]
    cuts = [0, 10, 30, *sorted(rng.sample(range(31, len(pairs)), 6)), len(pairs)]
    tasks = list(enumerate(pairs[start:end] for start, end in pairwise(cuts)))
    rng.shuffle(tasks)
    options = Options(workers=2, memory=2 * exchange.WORKING_SET + budget)
    shuffle = exchange.Shuffle(ordering.sort_bytes, partitioners.natural(TEXT), partitions, options, tmp_path / "spill")
    spy = mock.patch.object(whole.Whole, "take", autospec=True, side_effect=whole.Whole.take)
    with closing(shuffle.store), spy as taken:
        for task, rows in tasks:
            shuffle.put(task, (Records.of(*zip(*rows[n : n + 600])) for n in range(0, len(rows), 600)))
        shuffle.close_input()
        found = [
            [row for part, new in shuffle.take(n) for row in zip(part.keys.tolist(), part.values.tolist(), new)]
            for n in range(partitions)
        ]
        assert [shuffle.size(n) for n in range(partitions)] == list(map(len, found))
    assert sorted(row[:2] for rows in found for row in rows) == sorted(pairs)
    return found, taken.called


SHAPES = {
    "hashes": lambda rng, n: rng.randbytes(16).hex().encode(),
    "any bytes": lambda rng, n: rng.randbytes(rng.randrange(40)),
    "repeated ids": lambda rng, n: b"user%d" % rng.randrange(300),
    "one hot id": lambda rng, n: b"7" if rng.random() < 0.9 else b"%d" % n,
    "all empty": lambda rng, n: b"",
    "sorted": lambda rng, n: b"2026-%08d" % n,
    "pairs that differ late": lambda rng, n: random.Random(n // 4).randbytes(70) + b"%d" % rng.randrange(2),
    "one that the sample misses": lambda rng, n: b"\xff" if n == 4001 else b"id-%05d" % rng.randrange(10**5),
    "one that ends in NUL": lambda rng, n: b"5\0" if n == 4001 else b"%d" % rng.randrange(40),
}


@pytest.mark.parametrize("partitions", [1, 3])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_order_is_that_of_a_merge(tmp_path, shape, partitions, monkeypatch):
    monkeypatch.setattr(coding, "stem_end", lambda _: 0)
    rng = random.Random(1)
    keys = [SHAPES[shape](rng, n) for n in range(8000)]
    merged, as_whole = shuffled(tmp_path, keys, partitions, budget=0)
    assert not as_whole
    assert shuffled(tmp_path, keys, partitions) == (merged, True)
    assert shuffled(tmp_path, keys, partitions, budget=1 << 20) == (merged, False)  # the arena fills part-way


@pytest.mark.parametrize("shape", ["hashes", "any bytes", "repeated ids"])
def test_records_of_one_width_come_in_that_order_too(tmp_path, shape, monkeypatch):
    monkeypatch.setattr(coding, "stem_end", lambda _: 0)
    rng = random.Random(1)
    keys = [SHAPES[shape](rng, n) for n in range(8000)]
    assert shuffled(tmp_path, keys, 2, width=50) == (shuffled(tmp_path, keys, 2, budget=0, width=50)[0], True)


@pytest.mark.parametrize(
    ("key", "as_whole"),
    [
        pytest.param(lambda rng, n: rng.randbytes(16).hex().encode(), True, id="hashes"),
        pytest.param(lambda rng, n: b"user%03d" % rng.randrange(300), True, id="repeated ids"),
        pytest.param(
            lambda rng, n: b"%d" % rng.randrange(3) * 70 + b"%06d" % rng.randrange(10**6), True, id="long stems"
        ),
        pytest.param(lambda rng, n: random.Random(n % 50).randbytes(30), False, id="repeated hashes"),
        pytest.param(lambda rng, n: b"k" * (1 << 16) if n == 4001 else b"%d" % n, False, id="a huge key"),
    ],
)
def test_only_keys_that_suit_it_are_sorted_whole(tmp_path, key, as_whole):
    rng = random.Random(1)
    keys = [key(rng, n) for n in range(8000)]
    assert shuffled(tmp_path, keys) == (shuffled(tmp_path, keys, budget=0)[0], as_whole)


@pytest.mark.parametrize("end", [-200, -6, -5, -4, 1, 76, 79, 200])
@pytest.mark.parametrize("stray", [b"a/" * 36 + b"b/00000", b"", b"a/" * 36 + b"0" * 9, b"\xff" * 99])
def test_any_cut_into_stems_gives_the_order_of_a_merge(tmp_path, monkeypatch, end, stray):
    monkeypatch.setattr(coding, "stem_end", lambda _: end)
    rng = random.Random(1)
    keys = [b"a/" * 36 + rng.choice([b"b/", b"bc/", b"d/"]) + b"%05d" % rng.randrange(900) for _ in range(3000)]
    keys[1501] = stray
    found, as_whole = shuffled(tmp_path, keys, 2)
    assert found == shuffled(tmp_path, keys, 2, budget=0)[0]
    assert as_whole or end != -5 or not stray.endswith(b"/00000")


def test_a_tie_too_large_to_settle_goes_back_to_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(coding, "stem_end", lambda _: 0)
    keys = [b"k" * 70 + b"%d" % n for n in range(8000)]
    assert shuffled(tmp_path, keys) == shuffled(tmp_path, keys, budget=0)


def test_a_budget_that_the_kernel_refuses_only_means_runs(tmp_path, monkeypatch):
    keys = [b"%d" % n for n in range(8000)]
    expected, as_whole = shuffled(tmp_path, keys)
    monkeypatch.setattr(memory, "reserve", mock.Mock(side_effect=OSError(12, "Cannot allocate memory")))
    assert as_whole and shuffled(tmp_path, keys) == (expected, False)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(some_keys, st.integers(-4, 4), st.integers(0, 3), st.sampled_from([1, 2, 7]))
def test_any_keys_come_in_the_order_of_a_merge(tmp_path, starts, end, digits, partitions):
    rng = random.Random(1)
    keys = [rng.choice(starts) + bytes(rng.choices(b"\x00019", k=digits)) for _ in range(700)]
    with mock.patch.object(coding, "stem_end", lambda _: end):
        assert shuffled(tmp_path, keys, partitions)[0] == shuffled(tmp_path, keys, partitions, budget=0)[0]


def test_nothing_is_reserved_under_a_limit_on_address_space(tmp_path):
    keys, before = [b"%d" % n for n in range(8000)], resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (1 << 46, before[1]))
    try:
        limited = shuffled(tmp_path, keys)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
    assert limited == (shuffled(tmp_path, keys)[0], False)
