import bz2
import gzip
import zlib
from contextlib import suppress
from io import BytesIO
from itertools import accumulate
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import jar, lines, parts, streamkit, write

from streamkit.errors import StreamkitError
from streamkit.local.formats import sequence, text, typedbytes
from streamkit.local.formats.inputs import InputFormat
from streamkit.local.formats.pipes import Pipes
from streamkit.local.formats.splits import Piece
from streamkit.local.records import TEXT, Records
from streamkit.local.writables import to_string
from streamkit.plan import codecs
from streamkit.plan.settings import CODECS, Settings
from streamkit.plan.tasklog import lines_before

content = st.lists(st.sampled_from([b"a", b"bcd", b"\n", b"\r", b"\r\n", b"<>"])).map(b"".join)
boms = st.sampled_from([b"", b"\xef\xbb\xbf"])


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("formats") / "input"


def pieces(file, data, size, **settings):
    file.write_bytes(data)
    source = InputFormat(Settings({"fs.local.block.size": str(size)}, settings))
    return source, sorted(piece for (piece,) in source.splits([file]))


@given(content, st.integers(1, 20), boms, st.sampled_from([3, 1 << 20]))
def test_each_line_is_read_exactly_once_at_any_split_size(file, data, size, bom, chunk):
    source, found = pieces(file, bom + data, size)
    with mock.patch.object(text, "CHUNK", chunk):
        chunks = [list(text.stream(piece)) for piece in found]
        streamed = [b"".join(chunk for chunk, _ in part).splitlines() for part in chunks]
        assert all((bom + data).startswith(chunk, at) for part in chunks for chunk, at in part if at is not None)
        parsed = [[value for batch in source.records(piece) for value in batch.values.tolist()] for piece in found]
    assert streamed == parsed
    assert [line for part in parsed for line in part] == data.splitlines()
    for number, piece in enumerate(found):
        if parsed[number]:
            before = sum(map(len, parsed[:number]))
            assert lines_before([bom + data], piece.start) == text.lines_before(piece) == before


@given(st.lists(content, min_size=1, max_size=6), st.integers(2, 150), st.sampled_from(["", "<>"]), boms)
def test_each_record_of_a_bzip2_file_is_read_exactly_once(file, streams, size, delimiter, bom):
    packed, data = b"".join(map(bz2.compress, [bom, *streams])), b"".join(streams)
    source, found = pieces(file.with_suffix(".bz2"), packed, size, **{"textinputformat.record.delimiter": delimiter})
    values = [value for piece in found for batch in source.records(piece) for value in batch.values.tolist()]
    assert values == (data.removesuffix(b"<>").split(b"<>") if data and delimiter else data.splitlines())
    assert b"".join(chunk for piece in found for chunk, _ in text.stream(piece)).splitlines() == data.splitlines()


def in_splits(path, packed):
    found = pieces(path, packed, len(packed) // 3)[1]
    return [b"".join(chunk for chunk, _ in text.stream(piece)) for piece in found]


def test_the_blocks_of_one_bzip2_stream_are_shared_out(tmp_path):
    data = b"".join(b"%d\n" % (n * n) for n in range(120_000))
    shares = in_splits(tmp_path / "in.bz2", bz2.compress(data, 1))
    assert b"".join(shares) == data and len(shares) == 3 and all(shares)


def test_no_damage_to_a_split_bzip2_file_loses_a_line_unnoticed(tmp_path):
    lines = [b"first\n", b"second\n", b"third\n"]
    packed = b"".join(map(bz2.compress, lines))
    whole = list(accumulate(len(bz2.compress(line)) for line in lines))
    damaged = [packed[:at] + bytes([packed[at] ^ 4]) + packed[at + 1 :] for at in range(len(packed))]
    refused = 0
    for data in [*damaged, *(packed[:at] for at in range(6, len(packed)) if at not in whole), packed + b"junk"]:
        try:
            assert b"".join(in_splits(tmp_path / "in.bz2", data)) == b"".join(lines)
        except StreamkitError as error:
            refused += "in.bz2 is not a whole .bz2 file" in error.cause
    assert refused > len(packed)


@given(content, st.integers(1, 20))
def test_each_record_is_read_exactly_once_with_a_delimiter(file, data, size):
    source, found = pieces(file, data, size, **{"textinputformat.record.delimiter": "<>"})
    values = [value for piece in found for batch in source.records(piece) for value in batch.values.tolist()]
    assert values == (data.removesuffix(b"<>").split(b"<>") if data else [])


@pytest.mark.parametrize(
    "suffix, compress", [(".gz", gzip.compress), (".bz2", bz2.compress), (".deflate", zlib.compress)]
)
def test_all_members_are_read_and_a_cut_file_is_refused(suffix, compress):
    big = b"0123456789" * 300_000
    data = compress(big) + compress(b"") + compress(b"end")
    assert b"".join(codecs.decompressed(BytesIO(data), suffix, "f")) == big + b"end"
    for damaged in (data[:-3], data + b"junk"):
        with pytest.raises(StreamkitError, match="f is not a whole"):
            list(codecs.decompressed(BytesIO(damaged), suffix, "f"))


def sequence_file(count, codec, in_blocks):
    records = Records.of([b"key%d" % n for n in range(count)], [b"v" * (n % 200) for n in range(count)])
    return records, b"".join(sequence.write([records], (TEXT, TEXT), codec, in_blocks))


LAYOUTS = [("", False), (CODECS + "DefaultCodec", False), (CODECS + "BZip2Codec", True)]


@pytest.mark.parametrize("codec, in_blocks", LAYOUTS)
def test_each_sequence_record_is_read_exactly_once(file, codec, in_blocks):
    records, data = sequence_file(25_000, codec, in_blocks)
    _, found = pieces(file, data, len(data) // 7)
    assert b"".join(batch.data.tobytes() for piece in found for batch in sequence.read(piece)) == records.data.tobytes()


@given(st.sampled_from(LAYOUTS), st.lists(st.tuples(st.integers(0, 300), st.binary(max_size=3)), max_size=3))
def test_a_damaged_sequence_file_is_read_or_refused(file, layout, damage):
    data = bytearray(sequence_file(5, *layout)[1])
    for place, patch in damage:
        data[place : place + 2] = patch
    file.write_bytes(data)
    with suppress(StreamkitError):
        for batch in sequence.read(Piece(file, 0, len(data))):
            assert batch.kinds == (TEXT, TEXT)


codes = st.sampled_from([*(bytes([code]) for code in (*range(12), 50, 255)), b"\0\0\0\1", b"\0\0\0\2", bytes(4)])


@given(st.lists(codes | st.binary(max_size=4)).map(b"".join))
@example(b"\x09" * 5000)
@example(b"\x08\x7f\xff\xff\xff")
def test_any_bytes_are_typed_bytes_or_are_refused(data):
    pipes = Pipes.of(Settings({"stream.map.input": "typedbytes", "stream.map.output": "typedbytes"}), "map")
    with suppress(StreamkitError):
        for batch in pipes.decode(iter([data])):
            assert data.startswith(pipes.encode(batch).tobytes())
            assert all(to_string(key, batch.kinds[0]) or key[0] in (0, 7, 50) for key in batch.keys.tolist())


def test_typed_bytes_print_as_in_java():
    assert typedbytes.to_string(b"\x09\x03\0\0\0\5\x02\1\x07\0\0\0\1x\xff") == "[5, true, x]"


@pytest.mark.hadoop
@pytest.mark.parametrize("unit", ["NONE", "RECORD", "BLOCK"])
def test_hadoop_reads_our_sequence_files_and_we_read_its(tmp_path, unit):
    write(tmp_path, {"in": "".join(f"key{n}\t{'é' * (n % 150)}\n" for n in range(9000))})
    store = ["-Dmapred.output.compress=true", f"-Dmapred.output.compression.type={unit}", "-input", "in"]
    store += ["-mapper", "cat", "-reducer", "cat", "-outputformat", "org.apache.hadoop.mapred.SequenceFileOutputFormat"]
    jar(*store, "-output", "theirs", cwd=tmp_path)
    streamkit("streaming", *store, "-output", "ours", cwd=tmp_path)
    load = ["-Dfs.local.block.size=300000", "-inputformat", "SequenceFileInputFormat", "-mapper", "cat"]
    load += ["-numReduceTasks", "0", "-input", "ours,theirs"]
    jar(*load, "-output", "by-jar", cwd=tmp_path)
    streamkit("streaming", *load, "-output", "by-us", cwd=tmp_path)
    assert lines(tmp_path / "by-us") == sorted((tmp_path / "in").read_bytes().splitlines() * 2)
    assert sorted(parts(tmp_path / "by-us").values()) == sorted(parts(tmp_path / "by-jar").values())
