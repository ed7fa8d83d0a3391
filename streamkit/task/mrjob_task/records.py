"""Reads and writes an MRJob's pairs. The default protocols take a short path, which gives the same pairs and bytes."""

from __future__ import annotations

import json
from itertools import chain, repeat
from json.encoder import encode_basestring_ascii as quote

from ..reading import not_utf16
from ..values import json_encoder
from .importing import is_protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from ..reading import Source

    Pairs = Iterable[tuple[Any, Any]]

_dumps = json_encoder(quote, ": ", ", ")  # as `json.dumps` writes


def dumps(item: Any) -> str:
    return quote(item) if type(item) is str else str(item) if type(item) is int else _dumps(item)


def loads_all(texts: Iterable[str]) -> list[Any]:
    items: list[Any] = json.loads(f"[{','.join(texts)}]")
    return items


def _lines(block: bytes) -> list[bytes]:
    found = block.split(b"\n")[:-1]
    return [line.rstrip(b"\r") for line in found] if b"\r" in block else found


def mapper_input(source: Source, read: Callable[[bytes], Any]) -> Iterator[tuple[Any, Any]]:
    plain_text = is_protocol(read, "TextValueProtocol")

    def pairs(block: bytes) -> Pairs:
        if plain_text and b"\r" not in block:
            try:
                return zip(repeat(None), source.track(block.decode().split("\n")[:-1]))
            except UnicodeDecodeError:  # mrjob then takes each such line for Latin-1
                if not source.position():
                    next(not_utf16(iter([block.decode(errors="surrogateescape")])))
        return map(read, source.track(_lines(block)))

    return chain.from_iterable(map(pairs, source.blocks()))


def reducer_input(source: Source, read: Callable[[bytes], Any]) -> Iterator[tuple[Any, Any]]:
    plain_json = is_protocol(read, "StandardJSONProtocol")
    last: dict[str, Any] = {}

    def decoded(block: bytes) -> tuple[Iterable[Any], list[Any]]:
        nonlocal last
        text = block.decode()
        cells = text[:-1].replace("\n", "\t").split("\t")
        texts, values = cells[::2], loads_all(cells[1::2])
        distinct = dict.fromkeys(texts)
        keys = loads_all(distinct)
        if not len(cells) == 2 * len(values) == 2 * text.count("\n") or len(keys) != len(distinct):
            raise ValueError("a line is not two JSON texts")
        # As in mrjob, the records of a group share one key object, which the reducer may change.
        known = {**dict(zip(distinct, keys)), **last}
        last = {texts[-1]: known[texts[-1]]}
        return map(known.__getitem__, texts), values

    def pairs(block: bytes) -> Pairs:
        if plain_json and block:
            try:
                keys, values = decoded(block)
                return zip(keys, source.track(values))
            except ValueError:  # mrjob's own reader knows what to make of it
                pass
        return map(read, source.track(_lines(block)))

    return chain.from_iterable(map(pairs, source.blocks()))


class Writer:
    """`count` says how many pairs have been written, also while `send` runs."""

    def __init__(self, stream: Any, write: Callable[[Any, Any], bytes]) -> None:
        put, count = stream.write, 0

        def send(pairs: Pairs) -> None:
            nonlocal count
            for key, value in pairs:
                put(write(key, value) + b"\n")
                count += 1

        def send_json(pairs: Pairs) -> None:
            nonlocal count
            for key, value in pairs:
                key = quote(key) if type(key) is str else dumps(key)
                put(f"{key}\t{value if type(value) is int else dumps(value)}\n".encode())
                count += 1

        self.send = send_json if is_protocol(write, "StandardJSONProtocol") else send
        self.count = lambda: count
