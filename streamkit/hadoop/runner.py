"""Sends a plan's inputs to the cluster, runs its steps in turn and commits the last one's output."""

import math
import posixpath
import time
from contextlib import ExitStack

from streamkit.hadoop import arguments, destination
from streamkit.hadoop.client import Client, CommandTimedOut, refusal
from streamkit.hadoop.kit import Kit
from streamkit.hadoop.options import Options
from streamkit.hadoop.session import Session
from streamkit.hadoop.step import StepRun
from streamkit.hadoop.sweeper import Sweeper
from streamkit.hadoop.wheels import PROBE, Node
from streamkit.janitor import Janitor
from streamkit.plan import settings as names
from streamkit.plan.inputs import is_remote
from streamkit.plan.model import Command, Plan, Step
from streamkit.plan.preflight import check_before_run
from streamkit.plan.result import Observer, Result, check_counters
from streamkit.plan.settings import Settings


def run(plan: Plan, options: Options = Options(), observer: Observer = Observer()) -> Result:  # noqa: B008
    began = time.monotonic()
    plan = arguments.overridden(plan, options.settings)
    check_before_run(plan, here=False)
    node = Node.parse(options.wheels_for) if options.wheels_for else None
    with ExitStack() as stack:
        janitor = stack.enter_context(Janitor(None))
        kit = Kit(plan, janitor.folders[0], options.scratch)
        output = None if is_remote(plan.output) else destination.local_output(kit, options.overwrite)
        client = Client(options, kit.folder, janitor)
        client.jar  # noqa: B018  (a missing one is reported before anything is sent)
        sweeper = stack.enter_context(Sweeper(client.hadoop, options.command_limit, observer))
        session = Session(options, observer, client, kit, sweeper, began)
        try:
            if output:
                near = stack.enter_context(Janitor(output.near)).folders[0]
                return _run(session, destination.Here(session, output, near), node)
            return _run(session, destination.There(session, plan.output), node)
        except CommandTimedOut as error:
            if session.elapsed < (options.time_limit or math.inf):
                raise
            raise session.overdue(f"during `{error.command}`", f"raise --time-limit, or {error.fix}") from None


def _run(session: Session, target: destination.Destination, node: Node | None) -> Result:
    kit, plan = session.kit, session.kit.plan
    if plan.requirements and not node:
        _upload(session)
        kit.pack(plan, _ask_node(session))
    else:  # what can fail here does so before a long upload
        kit.pack(plan, node if plan.requirements else None)
        _upload(session)
    results, skipped, skipped_count = [], [], 0
    for number, step in enumerate(plan.steps, 1):
        parts = target.staged if number == len(plan.steps) else kit.output_of(number)
        running = StepRun(session, step, number)
        running.run(kit.options(plan, number, session.options.python, kit.inputs_of(number), parts))
        skipped_count = check_counters(step, running.heard.counters, skipped_count, plan.skip_budget)
        skipped += running.skipped()
        results.append(running.result())
    target.commit(skipped)
    return Result(plan.name, target.target, session.elapsed, tuple(results))


def _upload(session: Session) -> None:
    kit, client = session.kit, session.client
    if kit.files:
        size = sum(path.stat().st_size for path in kit.files)
        session.observer.say(f"uploading {len(kit.files):,} input file{'s' * (len(kit.files) > 1)}, {size:,} bytes")
    session.remove_later(kit.work)
    limit = session.left if kit.files else session.brief
    reply = client.ask(client.fs(*kit.upload()), limit())
    if reply.status and "No such file or directory" in reply.err:  # a new user has no home yet
        reply = client.ask(client.fs("-mkdir", "-p", posixpath.dirname(kit.work) or "."), session.brief())
        reply = reply if reply.status else client.ask(client.fs(*kit.upload()), limit())
    if reply.status:
        error = refusal("make a work folder on the cluster" + " and upload the input" * bool(kit.files), reply.err)
        error.fix = error.fix or "name a folder that you can write in, with --scratch"
        raise error
    if (kit.folder / kit.name).exists():  # local mode: it goes with the kit
        session.remove_later(kit.work, needed=False)


def _ask_node(session: Session) -> Node:
    """Run one small task to learn which wheels the nodes need."""
    kit, first = session.kit, session.kit.plan.steps[0]
    placement = {name: value for name, value in first.settings.items() if "queue" in name or "node-label" in name}
    settings = Settings(placement, session.options.settings, {names.REDUCES: "0", names.MAPS: "1"})
    settings = Settings(settings, {names.COMPRESS: "false"})
    step = Step("0", Command(("python3", "-c", PROBE)), settings=settings, archives=first.archives)
    plan = Plan(f"{kit.plan.name}, finding the nodes' Python", (), "", (step,))
    kit.pack(plan, None)
    answer = kit.output_of(0)
    StepRun(session, step, 0).run(kit.options(plan, 1, session.options.python, [f"{kit.work}/probe"], answer))
    text = session.client.run(session.client.fs("-cat", f"{answer}/part-*"), "read the nodes' answer", session.brief())
    found = text.decode().split()[-1]
    session.observer.say(f"the nodes have {found}; --wheels-for {found} saves this step")
    return Node.parse(found)
