"""A job.yaml as a route. Each half runs in a process of its own, which the deadline can kill."""

import asyncio
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from streamkit.errors import StreamkitError
from streamkit.mesh import bodies
from streamkit.mesh.config import TOKEN_VARIABLE
from streamkit.mesh.errors import Refusal, log
from streamkit.mesh.parameters import EMPTY, Parameter, convert, describe
from streamkit.mesh.routes import Call, Template
from streamkit.mesh.rows import Row
from streamkit.mesh.shares import BAD_JSON, Builder, Share
from streamkit.plan import inputs
from streamkit.plan.jobfile import JobFile
from streamkit.plan.result import Counters, add_counters

PROCESSES = max(2, os.cpu_count() or 1)  # for each route; further requests wait their turn


class JobMapper:
    takes_any = takes_previous = False

    def __init__(self, path: Path, sources: list[str], columns: Mapping[str, Any], template: Template) -> None:
        job = JobFile(path)
        plan = job.plan(sources)
        if not plan.inputs or inputs.STANDARD_STREAM in plan.inputs:
            raise StreamkitError("the job has no input files", where=str(path), fix="give it input:, or --input")
        self._order = {"job": os.path.abspath(path), "inputs": plan.inputs}
        self._columns = columns
        self._slots = asyncio.Semaphore(PROCESSES)
        self.about = f"The job {plan.name}."
        # Callers may set only what the job or the route declares.
        defaults = dict.fromkeys(template.convertors, EMPTY) | job.spec.params
        self.parameters = {name: Parameter(name, str, default) for name, default in defaults.items()}

    async def map(self, call: Call) -> Share:
        return await self._run(call, "map")

    async def reduce(self, call: Call, shares: list[Share]) -> Share:
        """Return the job's output as rows."""
        counters: Counters = {}
        for share in shares:
            add_counters(counters, share.counters)
        done = await self._run(call, "reduce", parts=[part for s in shares for part in s.parts], counters=counters)
        text = b"".join(done.parts)
        builder = Builder(call.query, call.max_size)
        return await bodies.sized(10 * len(text), lambda: builder.add(_rows(text, self._columns)).share())

    async def _run(self, call: Call, side: str, **more: Any) -> Share:
        params = {name: str(value) for name, value in call.arguments.items()}
        if any("\0" in value for value in params.values()):
            raise Refusal(400, "a job's parameter cannot hold a NUL character")
        env = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
        async with self._slots:
            seconds = call.deadline - asyncio.get_running_loop().time()
            order = {**self._order, "side": side, "params": params, "seconds": seconds, "limit": call.max_size, **more}
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", str(Path(__file__).with_name("halves.py"))),  # -m would import the web stack
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                env=env | {"OPENBLAS_NUM_THREADS": "1"},
            )
            try:
                output, complaint = await child.communicate(msgspec.msgpack.encode(order))
            finally:
                with suppress(ProcessLookupError):
                    child.kill()  # its janitor then ends the tasks and removes their files
        if child.returncode:
            log.error("the job's %s side failed: %s", side, complaint.decode(errors="replace").rstrip())
            raise Refusal(500, f"the job's {side} side failed; the node's log has the details")
        share = msgspec.msgpack.decode(output, type=Share)
        if share.size > call.max_size:
            raise bodies.too_large(f"the job's {side} output", call.max_size, 500)
        return share


def _rows(output: bytes, columns: Mapping[str, Any]) -> list[Row]:
    """Cut lines at tabs; the last column takes the rest."""
    lines = output.decode(errors="backslashreplace").split("\n")[:-1]
    if not columns:
        keys, values = ([line.partition("\t")[end] for line in lines] for end in (0, 2))
        return [{"key": key, "value": value} for key, value in zip(keys, _numbers_or_text(values))]
    return [dict(zip(columns, map(_cell, line.split("\t", len(columns) - 1), columns.items()))) for line in lines]


def _cell(text: str, column: tuple[str, Any]) -> Any:
    name, kind = column
    try:
        return convert(text, kind) if text or kind is str else None
    except ValueError:
        raise Refusal(500, f'the job\'s column "{name}" is not {describe(kind)}', "correct columns=") from None


def _numbers_or_text(texts: list[str]) -> list[Any]:
    """Numbers, if each is written just as Python would write it; so 007 and 1e5 stay the codes that they may be."""
    with suppress(*BAD_JSON):
        numbers = msgspec.json.decode(f"[{','.join(texts)}]", type=list[int | float])
        if list(map(repr, numbers)) == texts:
            return numbers
    return texts
