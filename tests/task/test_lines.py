from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamkit.task import TaskError, lines

data = st.lists(st.sampled_from([b"a", b"bcd", b"\n", b"\r", b"\r\n"])).map(b"".join)


@given(data, st.lists(st.integers(0, 40)), st.integers(1, 9))
def test_blocks_do_not_depend_on_how_the_input_arrives(text, cuts, size):
    chunks = [text[a:b] for a, b in pairwise([0, *sorted(cuts), None])]
    blocks = list(lines.whole_lines(lines.unix_ends(chunks), size))
    assert blocks == list(lines.whole_lines(lines.unix_ends([text]), size))
    assert b"".join(blocks) == b"".join(line + b"\n" for line in text.splitlines())
    assert b"".join(lines.whole_lines(lines.unix_ends(chunks))) == b"".join(blocks)


def test_an_endless_line_is_refused():
    chunk = b"x" * (1 << 20)
    with pytest.raises(TaskError, match="limit of 256 MiB"):
        list(lines.whole_lines(iter(lambda: chunk, None)))
