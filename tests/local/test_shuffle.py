"""The shuffle against `sorted`, with budgets so small that it spills and merges in several passes."""

import random
from collections import Counter
from contextlib import closing
from fractions import Fraction
from functools import reduce
from itertools import groupby, pairwise
from operator import itemgetter
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamkit.local import Options
from streamkit.local.columns import Strings
from streamkit.local.records import TEXT, Records, parse
from streamkit.local.shuffle import comparators, copies, exchange, merge, ordering, partitioners, stems
from streamkit.local.shuffle.exchange import Shuffle
from streamkit.plan.keyspecs import parse_specs

pieces = st.sampled_from([b"", b"a", b"\0", b"\xff", b"\t", b"b", b"a-long-shared-prefix/"])
some_keys = st.lists(st.lists(pieces, max_size=6).map(b"".join) | st.binary(max_size=12), min_size=1, max_size=30)


def java_hash(key):
    return reduce(lambda h, byte: (31 * h + (byte ^ 128) - 128) & 0xFFFFFFFF, key, 1)


@given(some_keys, st.sampled_from([1, 20]), st.sampled_from([b"", b"x" * 37]))
def test_the_sort_is_stable_and_marks_each_new_key(keys, copies, prefix):
    keys = [prefix + key for key in keys] * copies
    rows, firsts = ordering.sort_bytes(Strings.of(keys).slices)
    assert rows.tolist() == sorted(range(len(keys)), key=keys.__getitem__)
    assert firsts.tolist() == [True] + [a != b for a, b in pairwise(sorted(keys))]


URLS = {
    "one site": lambda rng: b"https://example.com/section-%d/details?id=%d" % (rng.randrange(50), rng.randrange(10**6)),
    "endings of one length": lambda rng: (
        b"https://%b/item-%07d" % (b"example.com/" * rng.randint(1, 9), rng.randrange(10**7))
    ),
    "stems that do not begin one another": lambda rng: (
        b"https://%b/item-%07d"
        % (rng.choice([b"a.example", b"static.example.org/archive", b"www.example.com"]), rng.randrange(10**7))
    ),
}
STRAYS = [
    [],
    [b"https://"],
    [b"https://www.example.com/it"],
    [b"https://www.example.com/zzzzzzzzzzzz"],
    [b"https://a\0"],
]


@pytest.mark.parametrize("strays", STRAYS)
@pytest.mark.parametrize("shape", URLS)
def test_keys_with_few_stems_sort_rightly_whatever_the_sample_missed(shape, strays):
    rng = random.Random(1)
    keys = [URLS[shape](rng) for _ in range(2 * stems.MIN_KEYS)]
    keys[1:1] = [*strays, *strays, *keys[-300:]]
    column = Strings.of(keys).slices
    assert list(stems.guess_ends(column, 8))
    rows, firsts = ordering.sort_bytes(column)
    assert rows.tolist() == sorted(range(len(keys)), key=keys.__getitem__)
    assert firsts.tolist() == [True] + [a != b for a, b in pairwise(sorted(keys))]


@given(some_keys, st.integers(0, 30), st.booleans())
def test_any_guess_at_the_stems_gives_the_right_order(keys, cut, from_the_end):
    keys = [b"%b-%d" % (key, number) for key in keys for number in range(300 // len(keys))] + keys

    def guess(column, shared):
        yield (-cut or int(column.lengths.max())) if from_the_end else max(cut, shared)

    with mock.patch.object(stems, "guess_ends", guess), mock.patch.object(ordering, "TIED", -1):
        rows = ordering.sort_bytes(Strings.of(keys).slices).rows
    assert rows.tolist() == sorted(range(len(keys)), key=keys.__getitem__)


@given(some_keys)
def test_the_hash_is_javas(keys):
    keys.append(bytes(range(256)) * 70)
    assert partitioners.natural(TEXT)(Strings.of(keys).slices).tolist() == list(map(java_hash, keys))


@given(
    st.lists(st.text("a,:\t\0", max_size=8), min_size=1), st.sampled_from(["\t", ",", "::", ",:"]), st.integers(1, 3)
)
def test_a_line_is_cut_at_its_nth_separator(lines, separator, count):
    records = parse("".join(line + "\n" for line in lines).encode(), separator.encode(), count)
    fields = [line.split(separator, count) for line in lines]
    assert records.keys.tolist() == [separator.join(row[:count]).encode() for row in fields]
    assert records.values.tolist() == ["".join(row[count:]).encode() for row in fields]


@given(st.text("a\t\0", max_size=6), st.integers(0, 27), st.sampled_from("a\t\0\n"), st.booleans(), st.integers(1, 3))
def test_lines_of_one_shape_are_cut_alike_but_for_the_one_that_differs(line, place, other, moved, count):
    text = list((line + "\n") * 4)
    place %= len(text) - 1
    text[place : place + 1 + moved] = [text[place + 1], text[place]] if moved else [other]
    lines = "".join(text).removesuffix("\n").split("\n")
    records = parse("".join(line + "\n" for line in lines).encode(), b"\t", count)
    fields = [line.split("\t", count) for line in lines]
    assert records.keys.tolist() == ["\t".join(row[:count]).encode() for row in fields]
    assert records.values.tolist() == ["".join(row[count:]).encode() for row in fields]


@given(st.lists(st.from_regex(r"-?(0|[1-9][0-9]{0,21})(\.[0-9]{1,3})?", fullmatch=True), min_size=1, max_size=20))
def test_numbers_sort_by_value(texts):
    sort = comparators.by_fields(parse_specs("-n")[0], b"\t")
    rows = sort(Strings.of([text.encode() for text in texts]).slices).rows
    assert rows.tolist() == sorted(range(len(texts)), key=lambda row: Fraction(texts[row]))


@given(st.lists(st.from_regex(r"-?[0-9]{1,3}(\.[0-9]{1,2})?", fullmatch=True), min_size=1, max_size=9))
def test_the_order_of_numbers_does_not_depend_on_what_else_is_in_the_batch(texts):
    """The merge relies on it, and a word in the batch takes all of it off the vectorised path."""
    sort = comparators.by_fields(parse_specs("-n")[0], b"\t")
    alone, mixed = (sort(Strings.of([t.encode() for t in batch]).slices).rows for batch in (texts, [*texts, "word"]))
    assert alone.tolist() == [row for row in mixed.tolist() if row < len(texts)]


def shuffled(tmp_path, batches, partitions, **options):
    shuffle = Shuffle(
        ordering.sort_bytes, partitioners.natural(TEXT), partitions, Options(**options), tmp_path / "spill"
    )
    with closing(shuffle.store):
        for task, batch in enumerate(batches):
            shuffle.put(task, [Records.of(*zip(*batch))])
        shuffle.close_input()
        found = [
            [
                row
                for batch, firsts in shuffle.take(n)
                for row in zip(batch.keys.tolist(), batch.values.tolist(), firsts)
            ]
            for n in range(partitions)
        ]
        assert [shuffle.size(n) for n in range(partitions)] == list(map(len, found))
    return found, shuffle.store.spilled


SHAPES = {
    "random": lambda rng, n: rng.randbytes(rng.randrange(12)),
    "repeated": lambda rng, n: b"http://example.com/%d" % rng.randrange(300),
    "one hot key": lambda rng, n: b"hot" if rng.random() < 0.9 else rng.randbytes(3),
    "all equal": lambda rng, n: b"",
    "sorted": lambda rng, n: b"%08d" % n,
    "long": lambda rng, n: b"k" * rng.choice([5] * 50 + [30_000]) + rng.randbytes(1),
}


@pytest.mark.parametrize("partitions", [1, 3])
@pytest.mark.parametrize("shape", SHAPES)
def test_spilling_and_merging_give_the_same_sorted_partitions(tmp_path, shape, partitions, monkeypatch):
    rng = random.Random(1)
    pairs = [(SHAPES[shape](rng, n), b"%d" % n) for n in range(20_000)]
    batches = [pairs[start : start + 700] for start in range(0, len(pairs), 700)]
    monkeypatch.setattr(exchange, "POOL", 2)
    in_memory, spilled = shuffled(tmp_path, batches, partitions)
    assert not spilled
    with mock.patch.object(merge, "CHUNK", 40_000):
        on_disk, spilled = shuffled(tmp_path, batches, partitions, memory=1)
    assert spilled and on_disk == in_memory
    hashes = {key: java_hash(key) & 0x7FFFFFFF for key in dict(pairs)} if partitions > 1 else {}
    for number, rows in enumerate(on_disk):
        expected = sorted(pair for pair in pairs if hashes.get(pair[0], 0) % partitions == number)
        assert [row[0] for row in rows] == [pair[0] for pair in expected]
        assert sorted(row[:2] for row in rows) == expected
        assert [row[0] for row in rows if row[2]] == [key for key, _ in groupby(expected, itemgetter(0))]


@pytest.mark.parametrize("odd", [[], [(b"7", b"2")], [(b"a\tb", b"1"), (b"a", b"b\t1")]], ids=["none", "value", "tab"])
@pytest.mark.parametrize("partitions", [1, 3])
def test_sorting_one_of_each_copy_changes_nothing(tmp_path, partitions, odd, monkeypatch):
    rng = random.Random(1)
    pairs = [(b"%d" % int(900 ** rng.random()), b"1") for _ in range(copies.MIN_ROWS)]
    pairs[1:1] = odd  # where the sample does not look
    assert copies.counted(Records.of(*zip(*pairs))) or len(odd) == 2
    quick = shuffled(tmp_path, [pairs], partitions)
    monkeypatch.setattr(copies, "MIN_ROWS", len(pairs) + 1)
    assert quick == shuffled(tmp_path, [pairs], partitions)


@given(st.dictionaries(st.binary(max_size=9), st.sampled_from([b"1"] * 5 + [b"", b"2", b"11", b"1\n"]), min_size=1))
def test_copies_are_counted_exactly(values):
    pairs = random.Random(1).choices(list(values.items()), k=600)
    with mock.patch.object(copies, "MIN_ROWS", 1):
        different, counts = copies.counted(Records.of(*zip(*pairs)))
    found = zip(zip(different.keys.tolist(), different.values.tolist()), counts.tolist())
    assert sorted(found) == sorted(Counter(pairs).items())


@pytest.mark.parametrize("memory", [0, 1])
def test_counted_runs_merge_with_others(tmp_path, memory, monkeypatch):
    rng = random.Random(1)
    values = [[b"1"], [b"", b"x\0\0\0\0", b"\n"], [b"\0"], [b"2"]] * 3
    tasks = [[(b"%d" % int(900 ** rng.random()), rng.choice(some)) for _ in range(copies.MIN_ROWS)] for some in values]
    monkeypatch.setattr(merge, "CHUNK", 20_000)
    monkeypatch.setattr(copies, "BATCH", 100_000)
    quick, spilled = shuffled(tmp_path, tasks, 2, memory=memory)
    monkeypatch.setattr(copies, "MIN_ROWS", 1 << 30)
    slow, spilled_whole = shuffled(tmp_path, tasks, 2, memory=memory)
    assert quick == slow and 2 * spilled <= spilled_whole


@pytest.mark.parametrize("count", [3, 4, 5, 100])
def test_values_come_neither_in_input_order_nor_sorted(tmp_path, count):
    values = [b"%03d" % n for n in range(count)]
    orders = [
        [row[1] for row in shuffled(tmp_path, [[(b"k", value) for value in values]], 1, seed=seed)[0][0]]
        for seed in (0, 0, 1, 2, 3)
    ]
    assert orders[0] == orders[1] and orders[0] not in (values, values[::-1])
    assert len(set(map(tuple, orders))) > 1 and all(sorted(order) == values for order in orders)
