"""The compression codecs, which Hadoop picks by a file's suffix and never by its content."""

from __future__ import annotations

from collections.abc import Iterator
from typing import BinaryIO, Protocol

from streamkit.errors import StreamkitError
from streamkit.plan.settings import CODECS

SUFFIXES = {"GzipCodec": ".gz", "BZip2Codec": ".bz2", "DefaultCodec": ".deflate", "DeflateCodec": ".deflate"}
NOT_IMPLEMENTED = {".snappy": "SnappyCodec", ".lz4": "Lz4Codec", ".zst": "ZStandardCodec", ".lzo": "LzopCodec"}
CHUNK = 1 << 20


def suffix_of_codec(name: str) -> str:
    if (suffix := SUFFIXES.get(name.strip().removeprefix(CODECS))) is None or not name.strip().startswith(CODECS):
        raise StreamkitError(f"the codec {name} is not supported", fix=f"use {CODECS}GzipCodec or BZip2Codec")
    return suffix


def suffix_of_file(name: str) -> str:
    """Return the suffix by which a file is compressed, or ""."""
    suffix = name[name.rfind(".") :].lower()
    if suffix in NOT_IMPLEMENTED:
        cause = f"{name} needs {NOT_IMPLEMENTED[suffix]}, which is not supported"
        raise StreamkitError(cause, fix="decompress the file, or run the job on Hadoop")
    return suffix if suffix in SUFFIXES.values() else ""


def decompressed(stream: BinaryIO, suffix: str, name: str) -> Iterator[bytes]:
    """Yield a stream's content in chunks of bounded size, through all of its members."""
    if not suffix:
        yield from iter(lambda: stream.read(CHUNK), b"")
        return
    import bz2
    import zlib

    data = stream.read(CHUNK)
    try:
        if not data and suffix != ".bz2":
            raise EOFError
        while data:
            member = bz2.BZ2Decompressor() if suffix == ".bz2" else zlib.decompressobj(31 if suffix == ".gz" else 15)
            while not member.eof:
                if chunk := member.decompress(data, CHUNK):
                    yield chunk
                data = b"" if isinstance(member, bz2.BZ2Decompressor) else member.unconsumed_tail
                if not (chunk or data or member.eof or (data := stream.read(CHUNK))):
                    raise EOFError
            data = member.unused_data or stream.read(CHUNK)
    except (EOFError, OSError, zlib.error) as error:
        raise damaged(name, suffix, str(error) or "it ends too early") from None


def damaged(name: str, suffix: str, detail: str) -> StreamkitError:
    cause = f"{name} is not a whole {suffix} file: {detail}"
    return StreamkitError(cause, fix="copy it again, or rename it if it is not compressed")


class Compressor(Protocol):
    def compress(self, data: bytes | memoryview, /) -> bytes: ...

    def flush(self) -> bytes: ...


class _Gzip:
    """zlib's gzip with Hadoop's header, which names no operating system."""

    def __init__(self) -> None:
        import zlib

        self._zlib = zlib.compressobj(6, zlib.DEFLATED, 31)
        self._header = self._zlib.compress(b"")[:-1] + b"\0"

    def compress(self, data: bytes | memoryview, /) -> bytes:
        header, self._header = self._header, b""
        return header + self._zlib.compress(data)

    def flush(self) -> bytes:
        return self._header + self._zlib.flush()


def compressor(suffix: str) -> Compressor:
    import bz2
    import zlib

    return _Gzip() if suffix == ".gz" else bz2.BZ2Compressor(9) if suffix == ".bz2" else zlib.compressobj(6)
