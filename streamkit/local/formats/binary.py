"""Helpers for formats that are read one record at a time."""

from collections.abc import Iterable, Iterator
from io import BytesIO

from streamkit.errors import StreamkitError
from streamkit.local.records import Kinds, Records
from streamkit.task.lines import MAX_LINE

BATCH = 4 << 20


class Reader:
    """Exact reads from a sequence of chunks."""

    def __init__(self, chunks: Iterable[bytes], what: str) -> None:
        self._chunks, self._what = iter(chunks), what
        self._buffer, self._passed = BytesIO(), 0

    def tell(self) -> int:
        return self._passed + self._buffer.tell()

    def _refill(self) -> bool:
        self._passed += self._buffer.tell()
        chunk = next(filter(None, self._chunks), b"")
        self._buffer = BytesIO(chunk)
        return bool(chunk)

    def more(self) -> bool:
        if self._buffer.read(1):
            self._buffer.seek(-1, 1)
            return True
        return self._refill()

    def _check(self, size: int) -> None:
        if not 0 <= size <= MAX_LINE:
            raise StreamkitError(f"{self._what} has an item of {size} bytes; the limit is {MAX_LINE >> 20} MiB")

    def read(self, size: int) -> bytes:
        self._check(size)
        data = self._buffer.read(size)
        if len(data) == size:
            return data
        parts = [data]
        while size := size - len(parts[-1]):
            if not self._refill():
                raise StreamkitError(f"{self._what} ends in the middle of a record")
            parts.append(self._buffer.read(size))
        return b"".join(parts)

    def rest(self) -> bytes:
        """Read all that is left, which is one item and has the same limit."""
        data = bytearray(self._buffer.read())
        for chunk in self._chunks:
            data += chunk
            self._check(len(data))
        return bytes(data)

    def int32(self) -> int:
        return int.from_bytes(self.read(4), signed=True)


def batched(pairs: Iterable[tuple[bytes, bytes]], kinds: Kinds) -> Iterator[Records]:
    keys, values, weight = [], [], 0
    for key, value in pairs:
        keys.append(key)
        values.append(value)
        weight += len(key) + len(value) + 32
        if weight >= BATCH:
            yield Records.of(keys, values, kinds)
            keys, values, weight = [], [], 0
    if keys:
        yield Records.of(keys, values, kinds)
