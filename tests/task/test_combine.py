import pickle
import random
import tempfile
import tracemalloc
from collections import Counter, UserString, defaultdict
from itertools import chain, groupby
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamkit.task import TaskError, combine, keys, tally, writing

KEYS = ["a", "b", "", 1, 1.0, True, 0, False, 2, 2.0, (1, "a"), (True, "a"), b"a", None]


def combined(pairs, fold):
    for batch in combine.combined(pairs, fold):
        yield from batch.items() if isinstance(batch, dict) else batch


def reduced(pairs, fold):
    groups = defaultdict(list)
    for key, value in pairs:
        groups[keys.encode(key)].append(value)
    return {key: fold(found) for key, found in groups.items()}


@given(
    st.lists(st.tuples(st.sampled_from(KEYS) | st.sampled_from("ab"), st.integers() | st.just(0.0)), max_size=60),
    st.sampled_from([1, 500, 2000, combine.BUDGET]),
    st.sampled_from([max, sum]),
)
def test_a_result_does_not_depend_on_combining(pairs, budget, fold):
    pairs = [(key, value % 1000) for key, value in pairs]
    with mock.patch.multiple(combine, BUDGET=budget, STRIDE=4):
        assert reduced(combined(pairs, fold), fold) == reduced(pairs, fold)


def test_a_value_that_is_changed_after_it_is_yielded_is_kept_as_it_was():
    def pairs():
        row = {}
        for row["n"] in range(3):
            yield "k", row

    assert list(combined(pairs(), lambda rows: [row["n"] for row in rows])) == [("k", [0, 1, 2])]


@pytest.mark.parametrize("fold", [sum, max])
def test_distinct_keys_are_passed_on_before_the_input_ends(fold):
    source = iter(range(1_000_000))
    with mock.patch.object(combine, "BUDGET", 1 << 20):
        next(combined(((str(n), 1) for n in source), fold))
    assert next(source) < 50_000


@given(
    st.lists(st.tuples(st.text("ab\né\udc80", max_size=4), st.just(1) | st.integers(-2, 4)), max_size=200),
    st.lists(st.tuples(st.sampled_from(KEYS), st.just(1)), max_size=3),
    st.sampled_from([700, 3000, combine.BUDGET]),
)
def test_a_result_does_not_depend_on_piling(pairs, others, budget):
    with (
        mock.patch.multiple(tally, MANY=3, SHORT=3, FEWEST_ENDS=1, HANDS=2, SIZES=76),
        mock.patch.multiple(combine, BUDGET=budget, STRIDE=4),
    ):
        assert reduced(combined(pairs + others, sum), sum) == reduced(pairs + others, sum)


def ids(count, among):
    rng = random.Random(1)
    return (f"user{rng.randrange(among)}" for _ in range(count))


def test_scattered_ids_are_piled_and_each_comes_out_once():
    found = [*["user7", ""] * 10, *ids(300_000, 100_000), *["user7", ""] * 10, *["user7", "late"] * 30_000]
    pairs = list(combined(((key, 1) for key in found), sum))
    assert sorted(pairs) == sorted(Counter(found).items())
    assert len(list(groupby(key[-1] for key, _ in pairs[:50_000] if len(key) == len("user12345")))) <= 11


def test_words_are_piled_by_length_and_each_comes_out_once():
    found = [key + "s" * (int(key[-2:].lstrip("r")) % 8) for key in ids(300_000, 100_000)]
    pairs = list(combined(((key, 1) for key in found), sum))
    assert sorted(pairs) == sorted(Counter(found).items())
    assert len(list(groupby(len(key) for key, _ in pairs[:50_000]))) <= 12


@pytest.mark.parametrize(
    "found",
    [
        [key for key in ids(30_000, 10**9) for _ in range(20)],
        [key * 4 for key in ids(30_000, 10**9)],
        [*[key * 4 for key in ids(15_000, 10**9)] * 2, "short", *[key * 4 for key in ids(30_000, 10**9)]],
    ],
    ids=["bursts", "long keys", "one short key among them"],
)
def test_keys_that_gain_nothing_by_piles_keep_their_order(found):
    assert list(combined(((key, 1) for key in found), sum)) == list(Counter(found).items())


@pytest.mark.parametrize("bad", [["a"], UserString("a"), (float("nan"),)], ids=repr)
def test_a_bad_key_among_piled_ones_is_refused_before_the_next_is_asked_for(bad):
    source = iter([*ids(50_000, 10**9), bad, "next"])
    with pytest.raises(TaskError, match="a key cannot be"):
        list(combined(((key, 1) for key in source), sum))
    assert list(source) == ["next"]


def test_a_piled_key_keeps_its_sum_whatever_object_holds_it():
    class Name(str):
        pass

    with_utf8 = "".join(["caf", "é"])
    pickle.dumps(with_utf8)  # which leaves the encoded form in the object
    pairs = [(key, 1) for key in [*ids(50_000, 10**9), *["café", with_utf8, Name("café")] * 5]]
    assert reduced(combined(pairs, sum), sum) == reduced(pairs, sum)


def test_a_key_that_turns_frequent_late_comes_out_once():
    found = [*ids(50_000, 10**9), *["late"] * 300_000]
    parts = [count for key, count in combined(((key, 1) for key in found), sum) if key == "late"]
    assert (len(parts), sum(parts)) == (1, 300_000)


def test_a_piled_key_comes_out_once_when_ids_return_after_bursts():
    bursts = [key for key in ids(10_000, 10**8) for _ in range(20)]
    found = ["late", *ids(50_000, 10**9), *bursts, *["late"] * 10, *(f"new{n}" for n in range(100_000))]
    assert sorted(combined(((key, 1) for key in found), sum)) == sorted(Counter(found).items())


@pytest.mark.parametrize("first", [2, 0, -5, 10**30])
def test_piling_keeps_any_total_and_any_key(first):
    odd = ["", "\n", "a\nb", "user1\n7", "\udc80", "long" * 20, "long" * 99, "plain"]
    pairs = [*((key, first) for key in odd), *((key, 1) for key in [*ids(100_000, 10**9), *odd])]
    expected = Counter()
    for key, value in pairs:
        expected[key] += value
    assert sorted(combined(pairs, sum)) == sorted(expected.items())


@pytest.mark.parametrize(
    "late",
    [[], ["long" * 100] * 50_000, [f"{n}\n{n % 10}" for n in range(100_000)]],
    ids=["ids", "then one long key", "then line breaks"],
)
def test_piles_stay_within_the_budget(late):
    tracemalloc.start()
    try:
        with mock.patch.multiple(combine, BUDGET=1 << 20, STRIDE=512), mock.patch.object(tally, "MANY", 1024):
            total = sum(count for _, count in combined(((key, 1) for key in chain(ids(100_000, 10**25), late)), sum))
        assert (total, tracemalloc.get_traced_memory()[1] < 2 << 20) == (100_000 + len(late), True)
    finally:
        tracemalloc.stop()


def written(batch, prefix):
    with tempfile.TemporaryFile() as file:
        sink = writing.Sink(file.fileno(), prefix, keys.encode)
        with sink.stream:
            sink.write(batch)
        file.seek(0)
        return file.read(), sink.written()


@given(st.dictionaries(st.text("ab\t\né\udc80", max_size=3), st.integers()), st.sampled_from(["", "@%"]))
def test_totals_are_written_as_their_pairs_would_be(totals, prefix):
    with mock.patch.object(writing, "JOINED", 2):
        assert written(totals, prefix) == written(totals.items(), prefix)


def test_a_total_that_cannot_be_written_is_named():
    with pytest.raises(TaskError, match="the key 'huge' cannot be written"):
        written({"small": 1, "huge": 10**5000}, "")
