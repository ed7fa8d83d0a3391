import pytest

from streamkit.testing.compare import Difference, described, differences


@pytest.mark.parametrize(
    "left, right, tolerance, same",
    [
        pytest.param(["a\t1", "b\t2"], ["b\t2", "a\t1"], 0, True, id="any-order"),
        pytest.param(["a\t1", "a\t1"], ["a\t1"], 0, False, id="repeats-count"),
        pytest.param(["a", ""], ["a\t"], 0, True, id="trailing-tab-and-blank-line"),
        pytest.param(["a\t1 "], ["a\t1"], 0, False, id="trailing-space"),
        pytest.param(["a\t1"], ["a\t1.0"], 0, False, id="exact-by-default"),
        pytest.param(["a\t1"], ["a\t1.0"], 0.01, True, id="int-and-float"),
        pytest.param(["a\t1.00"], ["a\t1.01"], 0.01, True, id="at-the-tolerance"),
        pytest.param(["a\t1000.0"], ["a\t1000.02"], 0.01, False, id="tolerance-is-absolute"),
        pytest.param(["a\t1"], ["a\t2"], 5, False, id="whole-numbers-are-exact"),
        pytest.param(["a\t007"], ["a\t7"], 0.1, False, id="padded-names"),
        pytest.param(["a\t10.0.0.1"], ["a\t10.0.0.2"], 0.5, False, id="addresses"),
        pytest.param(["a\t1e-07"], ["a\t0.0"], 1e-6, True, id="exponent"),
        pytest.param(["a\tNaN"], ["a\t1.0"], 9, False, id="nan"),
        pytest.param(["0.30000001\tx"], ["0.3\tx"], 1e-6, True, id="computed-key"),
        pytest.param(['a\t{"x": 1.5, "y": [2.0]}'], ['a\t{"y":[2.001],"x":1.5}'], 0.01, True, id="json"),
        pytest.param(["a\t[1, 2]"], ["a\t[2, 1]"], 0.01, False, id="lists-have-an-order"),
        pytest.param(["a\t1.001\t5", "a\t1.0\t6"], ["a\t1.0\t5", "a\t1.001\t6"], 0.01, True, id="near-ties"),
    ],
)
def test_what_counts_as_the_same_output(left, right, tolerance, same):
    assert (not differences(left, right, tolerance)) == same


def test_of_many_near_lines_under_one_key_only_the_odd_ones_differ():
    left = [f"k\t{n}.0" for n in range(5000)]
    right = [f"k\t{n}.001" for n in range(-200, 5000) if n != 77]
    (found,) = differences(left, right, 0.01)
    assert found.left == ["77.0"]
    assert len(found.right) == 200


def test_a_difference_is_told_by_key():
    found = differences(["a\t1", "b\t2", "c\t3"], ["a\t1", "b\t5", "d\t4 "])
    assert described(found, "expected", "actual") == [
        *("key 'b'", "  expected: 2", "  actual:   5"),
        *("key 'c'", "  expected: 3", "  actual:   (no such line)"),
        *("key 'd'", "  expected: (no such line)", "  actual:   '4 '"),
    ]


def test_long_values_are_shown_where_they_part():
    _, left, right = described([Difference("k", ["x" * 900 + "one"], ["x" * 900 + "two"])], "a", "b")
    assert (left[-4:], right[-4:], len(left) < 60) == ("xone", "xtwo", True)
