"""Runs the map step on all the nodes at once, and decides whether their answers make a whole."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from streamkit.errors import StreamkitError
from streamkit.mesh.client import Overflow
from streamkit.mesh.config import MAX_NODES, Config
from streamkit.mesh.errors import Refusal, log, unknown
from streamkit.mesh.shares import Share
from streamkit.task import report

WHOLE = ("ok", "duplicate")  # the statuses of nodes whose rows are in the result


@dataclass
class Outcome:
    name: str
    ms: float = 0.0
    share: Share | None = None
    problem: Refusal | None = None
    same_as: str = ""

    def shown(self) -> dict[str, Any]:
        """Return the node's entry in the answer's `nodes`."""
        entry = {"name": self.name, "status": "ok", "ms": self.ms}
        if self.problem:
            return entry | {"status": "timeout" if self.problem.code == 504 else "failed", "error": self.problem.cause}
        if not self.share:
            return entry | {"status": "duplicate", "same_as": self.same_as}
        skipped = self.share.counters.get(report.GROUP, {}).get(report.SKIPPED)
        return entry | {"rows": self.share.count} | ({"skipped": skipped} if skipped else {})


def peers_now(config: Config) -> Mapping[str, str]:
    try:
        return config.current_peers()
    except StreamkitError as error:  # the last good list could leave a new node out of "*" unnoticed
        log.error("%s", error)
        raise Refusal(503, "the peer file is unreadable or not valid; the node's log has the details") from None


def chosen(names: Sequence[str], config: Config) -> dict[str, str]:
    """Return the URLs of the other nodes that a request names."""
    peers = peers_now(config) if names else {}
    for name in names:
        if name not in peers and name not in ("*", config.name):
            raise unknown("node", name, [config.name, *peers])
    found = {name: peers[name] for name in sorted(peers if "*" in names else names) if name != config.name}
    if len(found) > MAX_NODES:
        raise Refusal(400, f"the request names {len(found)} nodes, and the limit is {MAX_NODES}", "chain several")
    return found


async def attempt(name: str, work: Callable[[], Awaitable[Share]], deadline: float) -> Outcome:
    outcome, began = Outcome(name), time.perf_counter()
    try:
        async with asyncio.timeout_at(deadline):
            outcome.share = await work()
    except TimeoutError:
        outcome.problem = Refusal(504, "no answer before the deadline")
    except Refusal as problem:
        outcome.problem = problem
    outcome.ms = round(1000 * (time.perf_counter() - began), 1)
    return outcome


def whole(outcomes: list[Outcome], partial: bool) -> list[Share]:
    """Return each node's share once, in the order of the nodes' own names, so that any node gives the same result."""
    seen: dict[str, tuple[Outcome, Share]] = {}
    for outcome in outcomes:
        if share := outcome.share:
            first, its_share = seen.setdefault(share.node, (outcome, share))
            if its_share.instance != share.instance:
                cause = f'the nodes "{first.name}" and "{outcome.name}" both call themselves "{share.node}"'
                raise Refusal(502, cause, "give each its own --name")
            if first is not outcome:
                outcome.share, outcome.same_as = None, first.name
    failed = [(outcome.name, outcome.problem) for outcome in outcomes if outcome.problem]
    for name, problem in failed:
        if isinstance(problem, Overflow):
            raise problem
        if problem.code == 400:
            raise Refusal(400, f'node "{name}": {problem.cause}', problem.fix)
    if failed and not (partial and seen):
        codes = {problem.code for _, problem in failed}
        cause = "; ".join(f'node "{name}": {problem.cause}' for name, problem in failed)
        fixes = [problem.fix for _, problem in failed if problem.fix][:1]
        fixes += ["add partial=allow to take the other nodes' rows"] if seen else []
        raise Refusal(codes.pop() if len(codes) == 1 else 502, cause, "; or ".join(fixes))
    return [seen[name][1] for name in sorted(seen)]
