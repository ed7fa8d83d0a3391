"""The variables that Hadoop gives a task."""

import os
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import quote_plus

from streamkit.local.formats.splits import Split
from streamkit.plan.model import Command, Step
from streamkit.plan.result import TaskName
from streamkit.plan.settings import MAPS, REDUCES, STREAMING, TIMEOUT, Settings
from streamkit.task.context import env_name

# A cluster's tasks do not see the submitter's environment. These only say where this machine keeps its software.
NODE_NAMES = {"PATH", "HOME", "USER", "LOGNAME", "LANG", "TZ", "JAVA_HOME", "PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV"}
NODE_PREFIXES = ("LC_", "LD_", "DYLD_", "PYENV_", "CONDA_", "ASDF_", "HADOOP_", "PYTHONUSERBASE")

DEFAULTS = {
    TIMEOUT: "600000",
    "mapreduce.framework.name": "local",
    "mapreduce.task.io.sort.mb": "100",
    "mapreduce.task.io.sort.factor": "10",
    "mapreduce.map.maxattempts": "4",
    "mapreduce.reduce.maxattempts": "4",
    "mapreduce.job.queuename": "default",
    "mapreduce.output.fileoutputformat.compress": "false",
    "mapred.input.format.class": "org.apache.hadoop.mapred.TextInputFormat",
    "mapred.output.format.class": "org.apache.hadoop.mapred.TextOutputFormat",
    "fs.defaultFS": "file:///",
}
# Hadoop exports a task's own values under their old names too, but not the job's.
OLD_NAMES = {
    "mapreduce.job.id": "mapred.job.id",
    "mapreduce.task.id": "mapred.tip.id",
    "mapreduce.task.attempt.id": "mapred.task.id",
    "mapreduce.task.partition": "mapred.task.partition",
    "mapreduce.task.ismap": "mapred.task.is.map",
    "mapreduce.task.output.dir": "mapred.work.output.dir",
    "mapreduce.map.input.file": "map.input.file",
    "mapreduce.map.input.start": "map.input.start",
    "mapreduce.map.input.length": "map.input.length",
}


_variable = cache(env_name)  # asked for every task


def node_environ() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name in NODE_NAMES or name.startswith(NODE_PREFIXES)}


def job_settings(step: Step, job: Mapping[str, str], maps: int) -> Settings:
    """Add what Hadoop derives from the command line to the step's own settings."""
    derived = {MAPS: str(maps), REDUCES: str(step.reducers)}
    roles = (
        ("map", "mapper", step.mapper),
        ("reduce", "reducer", step.reducer),
        ("combine", "combiner", step.combiner),
    )
    for side, role, program in roles:
        if isinstance(program, Command):
            words = (f"'{word}'" if " " in word else word for word in program.on(sys.executable))
            derived[f"stream.{side}.streamprocessor"] = quote_plus(
                program.text or " ".join(words), "*", errors="replace"
            )
            derived[f"mapred.{role}.class"] = f"{STREAMING}Pipe{role.title()}"
        elif program:
            derived[f"mapred.{role}.class"] = program.name
    return Settings(DEFAULTS, job, step.settings, derived)


def task_settings(job_id: str, name: TaskName, split: Split, output: Path) -> dict[str, str]:
    task = f"{job_id}_{name.kind[0]}_{name.number:06}"
    settings = {
        "mapreduce.job.id": f"job_{job_id}",
        "mapreduce.task.id": f"task_{task}",
        "mapreduce.task.attempt.id": f"attempt_{task}_0",
        "mapreduce.task.partition": str(name.number),
        "mapreduce.task.ismap": str(name.kind == "map").lower(),
        "mapreduce.task.output.dir": f"file:{output}",
    }
    for path, start, length in split[:1]:
        settings["mapreduce.map.input.file"] = f"file:{path}"
        settings["mapreduce.map.input.start"], settings["mapreduce.map.input.length"] = str(start), str(length)
    return settings | {OLD_NAMES[name]: value for name, value in settings.items()}


def exported(settings: Settings) -> dict[str, str]:
    limit = settings.number("stream.jobconf.truncate.limit", -1)
    return {_variable(name): settings.text(name)[: None if limit < 0 else limit] for name in settings if settings[name]}
