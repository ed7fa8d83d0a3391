"""The reduce options, without HTTP: each node's rows go through the same encoding and checks as on the wire."""

import json
from fractions import Fraction

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamkit.mesh import query, shares
from streamkit.mesh.errors import Refusal


def reduced(options, *nodes, before=()):
    asked, found = query.parse(options.encode()), []
    for rows in nodes:
        share = shares.Builder(asked, 1 << 20).add(rows).share()
        share.node = share.instance = "n"
        found.append(shares.received(msgspec.json.encode(share), asked, False))
    return json.loads(shares.merged(found, list(before), asked))


def table(fields, *rows):
    return [dict(zip(fields.split(), row if isinstance(row, tuple) else [row])) for row in rows]


A, B = table("k v w", ("x", 1, "p"), ("y", 5, "q"), ("x", 2, "r")), table("k v w", ("z", 4, "s"), ("x", 9, "p"))


@pytest.mark.parametrize(
    "options, expected",
    [
        ("", A + B),
        ("union=&sum=&limit=&count=no", A + B),
        ("union=k", [A[0], A[1], B[0]]),
        ("union=k&sum=v", table("k v", ("x", 12), ("y", 5), ("z", 4))),
        ("UNION=k&Sum=+v+,", table("k v", ("x", 12), ("y", 5), ("z", 4))),
        ("union=k,w&count&limit=2", table("k w count", ("x", "p", 2), ("y", "q", 1))),
        ("union=k&union=w&count=n&limit=1", table("k w n", ("x", "p", 2))),
        ("count=%22n%22", [{'"n"': 5}]),
        ("sum=v&max=w&count=true", table("v w count", (21, "s", 5))),
        ("min=v&max=v", table("min_v max_v", (1, 9))),
        ("union=v&sum=v&limit=1", table("v sum_v", (1, 1))),
        ("sort=-v&limit=2", [B[1], A[1]]),
        ("sort=w,v:desc&limit=2", [B[1], A[0]]),
        ("union=k&sum=v&sort=v+ASC&limit=1", table("k v", ("z", 4))),
        ("union=k&sort=-v&limit=1", [A[1]]),
        ("limit=0", []),
    ],
)
def test_options_reduce_the_rows_of_all_nodes(options, expected):
    assert reduced(options, A, [], B) == expected


@pytest.mark.parametrize(
    "options, values, expected",
    [
        pytest.param("sum=v", [0.1, 0.2], [0.3], id="cents"),
        pytest.param("sum=v", [1e100, 1.0, -1e100], [1.0], id="cancellation"),
        pytest.param("sum=v", [2**64, 1], [2**64 + 1], id="big-ints"),
        pytest.param("sum=v", [True, None, True], [2], id="flags"),
        pytest.param("max=v", [None, -1, None], [-1], id="nulls-are-skipped"),
        pytest.param("sum=v", [None], [None], id="only-nulls"),
        pytest.param("union=v", [1, True, 1.0, "1", None], [1, True, "1", None], id="true-is-not-1"),
        pytest.param("union=v", [{"a": 1, "b": 2}, {"b": 2, "a": 1}, [1]], [{"a": 1, "b": 2}, [1]], id="nested-keys"),
        pytest.param("sort=v", [None, "a", 10, 9], [9, 10, "a", None], id="mixed-sort"),
        pytest.param("sort=-v", [None, 1, 2], [2, 1, None], id="nulls-stay-last"),
    ],
)
def test_awkward_values(options, values, expected):
    found = reduced(options, *([{"v": value}] for value in values))
    assert repr([row["v"] for row in found]) == repr(expected)


def test_no_rows_give_a_count_of_zero_or_no_groups():
    assert reduced("sum=v&count", [], []) == [{"v": None, "count": 0}]
    assert reduced("union=k&count", [], []) == []


def test_a_field_that_only_one_late_row_has_is_known():
    assert reduced("sum=rare", A, [*B, {"rare": 3}]) == [{"rare": 3}]


@pytest.mark.parametrize(
    "options, message",
    [
        *((f"{option}=nope", 'unknown field "nope"') for option in ("union", "sum", "min", "max", "sort")),
        ("sort=nope&limit=0", 'unknown field "nope"'),
        ("sum=V", 'did you mean "v"'),
        ("union=k&sum=v&sort=w", 'unknown field "w" in sort='),
        ("sum=w", 'cannot add up "w": it holds text'),
        ("union=k&count=k", 'two fields named "k"'),
        ("limit=-1", "limit= must be a whole number"),
        ("limit=1&limit=2", "given twice"),
        ("partial=yes", "allow or deny"),
        ("timeout=0.0", "above 0"),
        ("timeout=nan", "above 0"),
        ("union=%ff", "not UTF-8"),
        ("union=" + ",".join(map(str, range(101))), "limit of 100 fields"),
    ],
)
def test_a_bad_option_is_a_400_that_names_it(options, message):
    with pytest.raises(Refusal, match=message) as refusal:
        reduced(options, A, B)
    assert refusal.value.code == 400


@pytest.mark.parametrize("options, values", [("min=v", [1, "a"]), ("max=v", [[1], [2]]), ("sum=v", [1.7e308] * 2)])
def test_values_with_no_total_are_refused(options, values):
    with pytest.raises(Refusal, match='"v"'):
        reduced(options, *([{"v": value}] for value in values))


def test_a_chained_count_that_could_be_a_field_is_refused():
    rows = table("k count", ("x", 7))
    with pytest.raises(Refusal, match="count=rows"):
        reduced("union=k&count", rows, before=rows)
    assert reduced("union=k&count=rows", rows, before=rows) == table("k rows", ("x", 2))


def test_a_chained_total_is_found_under_its_longer_name():
    assert reduced("max=v", A, before=reduced("min=v&max=v", B)) == [{"v": 9}]


def test_a_node_sends_only_what_can_matter():
    data = table("k v", *((n % 2, n) for n in range(1000)))
    for options in (b"union=k&sum=v", b"sort=-v&limit=2", b"union=k", b"count"):
        assert len(msgspec.json.encode(shares.Builder(query.parse(options), 1 << 20).add(data).share())) < 200


NUMBER = st.integers(-3, 3) | st.floats(-1e20, 1e20)
ROW = st.fixed_dictionaries({"k": st.sampled_from(["x", "y", 1, True, None]), "v": NUMBER | st.none()})
NODES = st.lists(st.lists(ROW, max_size=5), min_size=2, max_size=4)
TOTALS = ["union=k&sum=v&min=v&max=v&count", "sum=v&count", "union=k&max=v&sort=-v&limit=1"]
OTHERS = ["union=k&limit=2", "union=k&sort=v&limit=2", "sort=k,-v&limit=3", "limit=3"]


@given(NODES, st.sampled_from(TOTALS + OTHERS))
def test_how_rows_are_spread_over_nodes_changes_nothing(nodes, options):
    everything = [row for rows in nodes for row in rows]
    assert reduced(options, *nodes) == reduced(options, [], before=everything)


@given(st.lists(st.lists(NUMBER, min_size=1, max_size=5), min_size=1, max_size=4))
def test_a_sum_is_rounded_once(nodes):
    exact = sum(Fraction(repr(number)) for numbers in nodes for number in numbers)
    assert reduced("sum=v", *(table("v", *numbers) for numbers in nodes)) == [{"v": float(exact)}]


@pytest.mark.parametrize("keys", [3, 600], ids=["repeated-keys", "distinct-keys"])
@pytest.mark.parametrize(
    "number",
    [
        pytest.param(lambda n: n - 300, id="ints"),
        pytest.param(lambda n: n * 2**50 + 1, id="ints-past-a-float"),
        pytest.param(lambda n: (n - 99) / 100, id="cents"),
        pytest.param(lambda n: n / 100_000, id="finer"),
        pytest.param(lambda n: (n + 10**15) / 100, id="cents-past-a-float"),
        pytest.param(lambda n: n / 7, id="endless"),
    ],
)
def test_sums_of_many_rows_are_exact_too(keys, number):
    rows = table("k v", *((n % keys, number(n)) for n in range(600)))
    exact = [3 * sum(Fraction(repr(row["v"])) for row in rows[key::keys]) for key in range(keys)]
    expected = table("k v", *enumerate(map(type(number(1)), exact)))
    assert repr(reduced("union=k&sum=v", rows, rows, rows)) == repr(expected)
