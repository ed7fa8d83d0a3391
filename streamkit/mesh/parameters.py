"""Turns the text of a request into the arguments that a function's annotations ask for."""

import inspect
import math
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, NamedTuple

import msgspec

from streamkit.mesh.errors import Refusal, unknown
from streamkit.mesh.query import ARGUMENT, FLAGS, OPTIONS

EMPTY: Any = inspect.Parameter.empty
_COLLECTIONS = {list: list, Sequence: list, set: set, frozenset: frozenset, tuple: tuple}
_WORDS = {int: "a whole number", float: "a number", bool: "true or false"}


def convert(text: str, kind: Any) -> Any:
    """Raises ValueError. Python reads numbers, since msgspec would refuse the month 01."""
    if kind in (str, Any):
        return text
    if typing.get_origin(kind) in (typing.Union, UnionType):
        for choice in typing.get_args(kind):
            with suppress(ValueError):
                return convert(text, choice)
    elif kind is int:
        return int(text)
    elif kind is float:
        if math.isfinite(number := float(text)):
            return number
    elif kind is bool:
        if text.lower() in FLAGS:
            return FLAGS[text.lower()]
    elif kind is not NoneType:
        with suppress(msgspec.DecodeError, RecursionError, TypeError):
            if (typing.get_origin(kind) or kind) in (dict, list):
                return msgspec.json.decode(text, type=kind)
            return msgspec.convert(text, kind, strict=False)
    raise ValueError(text)


def describe(kind: Any) -> str:
    if typing.get_origin(kind) in (typing.Union, UnionType):
        return " or ".join(describe(choice) for choice in typing.get_args(kind) if choice is not NoneType)
    if typing.get_origin(kind) is typing.Literal:
        return " or ".join(map(str, typing.get_args(kind)))
    return "text" if kind in (str, Any) else _WORDS.get(kind) or f"a {getattr(kind, '__name__', kind)}"


class Parameter(NamedTuple):
    name: str
    kind: Any = str
    default: Any = EMPTY
    collection: type | None = None  # what holds the values, if it may be given several times

    @property
    def in_query(self) -> str:
        return ARGUMENT * (self.name in OPTIONS) + self.name

    def value(self, texts: list[str]) -> Any:
        if len(texts) > 1 and not self.collection:
            raise Refusal(400, f'the parameter "{self.name}" is given twice', "keep one")
        try:
            values = [convert(text, self.kind) for text in texts]
        except ValueError:
            raise Refusal(400, f'the parameter "{self.name}" must be {describe(self.kind)}') from None
        return self.collection(values) if self.collection else values[0]


def of_function(function: Callable[..., Any]) -> tuple[dict[str, Parameter], bool]:
    """Return a function's parameters, and whether it takes any others."""
    found = inspect.signature(function).parameters.values()
    scope = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    named = (item for item in found if item.kind not in (item.VAR_KEYWORD, item.VAR_POSITIONAL))
    return {item.name: _parameter(item, scope) for item in named}, any(item.kind == item.VAR_KEYWORD for item in found)


def _parameter(item: inspect.Parameter, scope: dict[str, Any]) -> Parameter:
    # One at a time, since a name that is imported only for type checkers must not cost the others their types.
    try:
        kind = typing.get_type_hints(type("One", (), {"__annotations__": {"it": item.annotation}}), scope)["it"]
    except NameError:
        kind = EMPTY
    if kind is EMPTY:
        kind = type(item.default) if type(item.default) in _WORDS else str
    for choice in typing.get_args(kind) if typing.get_origin(kind) in (typing.Union, UnionType) else [kind]:
        if collection := _COLLECTIONS.get(typing.get_origin(choice) or choice):
            return Parameter(item.name, (*typing.get_args(choice), str)[0], item.default, collection)
    return Parameter(item.name, kind, item.default)


def bind(parameters: Mapping[str, Parameter], takes_any: bool, given: Mapping[str, list[str]]) -> dict[str, Any]:
    for name in () if takes_any else given:
        if name not in parameters:  # a misspelt option would otherwise pass for no option
            raise unknown("parameter", name, [*(item.in_query for item in parameters.values()), *OPTIONS])
    for item in parameters.values():
        if item.default is EMPTY and item.name not in given:
            raise Refusal(400, f'the parameter "{item.name}" is missing', f"add {item.in_query}=VALUE to the query")
    return {name: (parameters.get(name) or Parameter(name)).value(texts) for name, texts in given.items()}
