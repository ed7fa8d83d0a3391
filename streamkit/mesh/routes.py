"""Path templates, and the functions behind them."""

import asyncio
import inspect
import re
from collections.abc import AsyncIterable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import count
from typing import Any, NamedTuple, Protocol

from starlette.convertors import CONVERTOR_TYPES
from starlette.routing import compile_path

from streamkit.errors import StreamkitError
from streamkit.mesh import bodies, parameters, rows, shares
from streamkit.mesh.errors import Refusal, users_code
from streamkit.mesh.parameters import Parameter
from streamkit.mesh.query import Query
from streamkit.mesh.rows import Row
from streamkit.mesh.shares import Share

RESERVED = "/_mesh/"
PREVIOUS = "previous"  # a function with this parameter gets the rows of a chained request
THREADS = 32


class Template:
    """Starlette's syntax, and `*`: one segment, or at the end all the rest."""

    def __init__(self, text: str) -> None:
        if not text.startswith("/") or text == "/" or text.startswith(RESERVED):
            fix = f"start it with /, and leave / itself and {RESERVED} to the test page"
            raise StreamkitError(f"{text!r} cannot be a route", fix=fix)
        numbers = count()
        spelled = re.sub(r"\*", lambda _: f"{{__{next(numbers)}}}", re.sub(r"/\*$", "/{__rest:path}", text))
        try:
            self._regex, _, convertors = compile_path(spelled)
        except (AssertionError, KeyError, ValueError):
            fix = f"name each parameter once, and use the types {', '.join(CONVERTOR_TYPES)}"
            raise StreamkitError(f"the route {text} is not valid", fix=fix) from None
        self.text = text
        self.convertors = {name: found for name, found in convertors.items() if not name.startswith("__")}

    def match(self, path: str) -> dict[str, str] | None:
        found = self._regex.match(path)
        return {name: found[name] for name in self.convertors} if found else None


class Call(NamedTuple):
    """One request, as each node's map step sees it."""

    route: "Route"
    path: str
    query: Query
    arguments: dict[str, Any]
    previous: list[Row]
    max_size: int
    deadline: float  # by the event loop's clock


class Mapper(Protocol):
    parameters: dict[str, Parameter]
    takes_any: bool
    takes_previous: bool
    about: str

    async def map(self, call: Call) -> Share: ...


class Route(NamedTuple):
    template: Template
    mapper: Mapper
    example: str

    def arguments(self, in_path: Mapping[str, str], query: Query) -> dict[str, Any]:
        for name in query.arguments.keys() & {*in_path, PREVIOUS}:
            raise Refusal(400, f'the parameter "{name}" cannot be set in the query')
        given = query.arguments | {name: [text] for name, text in in_path.items()}
        found = parameters.bind(self.mapper.parameters, self.mapper.takes_any, given)
        for name, convertor in self.template.convertors.items():
            if isinstance(found[name], str):
                try:
                    found[name] = convertor.convert(found[name])
                except ValueError:
                    raise Refusal(400, f'the parameter "{name}" is not valid') from None
        return found


class Function:
    """A user's function, sync or async, that returns rows."""

    def __init__(self, function: Callable[..., Any], is_reducer: bool = False) -> None:
        self._function, self._is_reducer = function, is_reducer
        name = getattr(function, "__name__", type(function).__name__)
        self._what = f"the {'reducer' if is_reducer else 'function'} {name}"
        self._is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
        # Threads cannot be stopped. With a pool each, a function that hangs starves no other.
        self._threads = ThreadPoolExecutor(THREADS, "streamkit-mesh")

    async def share(self, query: Query, limit: int, /, *positional: Any, **named: Any) -> Share:
        builder = shares.Builder(query, limit)

        def keep(result: Any) -> None:
            # A reducer that returns nothing has changed its first argument.
            builder.add(positional[0] if result is None and self._is_reducer else result)

        def start() -> Any:
            with users_code(self._what):
                result = self._function(*positional, **named)
                if inspect.isawaitable(result) or isinstance(result, AsyncIterable):
                    return result
                return keep(result)  # on the same thread, as a database cursor may demand

        loop = asyncio.get_running_loop()
        pending = start() if self._is_async else await loop.run_in_executor(self._threads, copy_context().run, start)
        if pending is not None:
            with users_code(self._what):
                result = await pending if inspect.isawaitable(pending) else pending
                if isinstance(result, AsyncIterable):
                    batch = []
                    async for row in result:
                        batch.append(row)
                        if len(batch) == rows.BATCH:
                            builder.add(batch)
                            batch = []
                    builder.add(batch)
                else:
                    keep(result)
        return await bodies.sized(builder.size, builder.share)


class FunctionMapper:
    def __init__(self, function: Callable[..., Any], template: Template) -> None:
        self._function = Function(function)
        self.parameters, self.takes_any = parameters.of_function(function)
        found = inspect.signature(function).parameters.values()
        self._positional = {item.name: item.default for item in found if item.kind == item.POSITIONAL_ONLY}
        self.takes_previous = self.parameters.pop(PREVIOUS, None) is not None
        self.about = (inspect.getdoc(function) or "").partition("\n")[0]
        for name in () if self.takes_any else template.convertors.keys() - self.parameters.keys():
            fix = "add it to the function, or put * in the path"
            raise StreamkitError(f'the function for {template.text} has no parameter "{name}"', fix=fix)

    async def map(self, call: Call) -> Share:
        named = call.arguments | ({PREVIOUS: call.previous} if self.takes_previous else {})
        positional = [named.pop(name, default) for name, default in self._positional.items()]
        return await self._function.share(call.query, call.max_size, *positional, **named)
