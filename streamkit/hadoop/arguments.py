"""A step as options of hadoop-streaming.jar."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.hadoop import bundle
from streamkit.hadoop.client import defines
from streamkit.hadoop.launcher import ARCHIVE_ALIAS
from streamkit.plan import settings as names
from streamkit.plan.model import Command, Plan, Step
from streamkit.plan.settings import Settings
from streamkit.plan.traps import XML_FORBIDDEN, check_transportable

# The jar sets these whatever -D said.
AS_OPTIONS = {names.INPUT_FORMAT: "-inputformat", names.OUTPUT_FORMAT: "-outputformat"}
POLL_INTERVAL = "mapreduce.client.progressmonitor.pollinterval"


def overridden(plan: Plan, settings: Mapping[str, str]) -> Plan:
    """Put the command line's settings over each step's own."""
    for name, value in settings.items():
        check_transportable(name, value)
    steps = tuple(step._replace(settings=Settings(step.settings, settings)) for step in plan.steps)
    for before, after in zip(plan.steps, steps):
        if bool(before.reducers) != bool(after.reducers):
            cause = f"{names.REDUCES}={after.reducers} would {'add' if after.reducers else 'remove'} a reduce phase"
            raise StreamkitError(f"{cause} in step {after.name}", fix="set reducers: for each step in the job file")
    return plan._replace(steps=steps)


def _shipping(plan: Plan, step: Step, packed: Path, archives: Sequence[Path]) -> list[str]:
    wanted = {item.source for item in step.archives}
    own = (index for index, source in enumerate(bundle.archives(plan)) if source in wanted)
    aliases = {bundle.ALIAS: packed} | {ARCHIVE_ALIAS.format(index): archives[index] for index in own}
    uris = ",".join(f"{path.absolute().as_uri()}#{alias}" for alias, path in aliases.items())
    # -archives unquotes its URIs and then fails to parse them, so a space or a comma must go round it.
    return ["-D", f"tmparchives={uris}"] if "%" in uris else ["-archives", uris]


def step_options(plan: Plan, number: int, python: str, packed: Path, archives: Sequence[Path]) -> list[str]:
    """Return all but -input and -output, given where the bundle and each of `bundle.archives` are."""
    step = plan.steps[number - 1]
    name = plan.name if len(plan.steps) == 1 else f"{plan.name}, step {step.name}"
    # A site's defaults must not change the result.
    defaults = {names.REDUCES: "1", names.COMPRESS: "false", POLL_INTERVAL: "250"}
    settings = Settings({"mapreduce.job.name": re.sub(XML_FORBIDDEN, " ", name)}, defaults, step.settings)
    words = defines({key: value for key, value in settings.items() if key not in AS_OPTIONS})
    words += _shipping(plan, step, packed, archives)
    for key, option in AS_OPTIONS.items():
        words += [option, settings.text(key).strip()] if settings.text(key) else []
    for role in bundle.ROLES:
        if isinstance(program := getattr(step, role), Command):
            words += [
                f"-{role}",
                f"{_interpreter(plan, step, python)} {bundle.ALIAS}/{bundle.LAUNCHER} {number} {role}",
            ]
        elif program:
            words += [f"-{role}", program.name]
    return words


def _interpreter(plan: Plan, step: Step, python: str) -> str:
    if "/" in python and not os.path.isabs(python):
        holder = next((item for item in step.archives if Path(python).is_relative_to(item.name)), None)
        if not holder:
            fix = "give an absolute path on the nodes, or NAME/bin/python for an entry PATH#NAME under archives:"
            raise StreamkitError(f"the Python {python} is not inside one of the job's archives", fix=fix)
        alias = ARCHIVE_ALIAS.format(bundle.archives(plan).index(holder.source))
        python = f"{alias}/{Path(python).relative_to(holder.name)}"
    if not python or re.search("['\"]", python):
        raise StreamkitError(f"Hadoop cannot start a Python that is named {python!r}", fix="pass another --python")
    return f"'{python}'" if " " in python else python
