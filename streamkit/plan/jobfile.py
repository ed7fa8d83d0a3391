"""job.yaml in, a plan out."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.plan import inputs, schema, wiring
from streamkit.plan import settings as names
from streamkit.plan.model import AGGREGATE, AGGREGATE_COMBINER, Plan, Program, Shipped, Step
from streamkit.plan.programs import CAT, program
from streamkit.plan.schema import listed
from streamkit.plan.settings import CODECS, Settings
from streamkit.plan.shipping import Cargo
from streamkit.plan.traps import check_transportable, trap
from streamkit.plan.yamlfile import Place, YamlFile
from streamkit.task import wire
from streamkit.task.context import NEVER_SPLIT, PARAM_PREFIX, env_name
from streamkit.task.skipping import SKIP_VARIABLE

COMPRESSION = {"none": "", "false": "", "gzip": "GzipCodec", "bzip2": "BZip2Codec", "deflate": "DefaultCodec"}


class JobFile:
    """A checked job.yaml. `spec` is what it says, and `source.error` points at a line of it."""

    def __init__(self, path: str | Path, job_args: Sequence[str] = ()) -> None:
        """A `.py` path stands for a job of that one MRJob, run with `job_args`, from stdin to stdout."""
        path = Path(path, "job.yaml") if os.path.isdir(path) else Path(path)
        self.folder = Path(os.path.abspath(path)).parent
        self._arguments_from = Path.cwd() if path.suffix == ".py" else self.folder
        if path.suffix == ".py":
            step = {"mrjob": {"script": path.name, "args": list(job_args)}}
            self.source = YamlFile(path, data={"name": path.stem, "input": "-", "output": "-", "steps": [step]})
        elif job_args:
            raise StreamkitError("arguments after -- are for an MRJob script", fix="use --param for a job file")
        else:
            self.source = YamlFile(path, schema.FREE_KEYS)
        self.spec = self.source.read(schema.JobSpec)

    def plan(self, input: Sequence[str] = (), output: str = "", params: Mapping[str, str] = {}) -> Plan:
        """Build the plan. The arguments override the file, and their paths start at the current folder."""
        spec = self.spec
        params = {**spec.params, **params}
        steps = list(wiring.wired([step for index in range(len(spec.steps)) for step in self._steps(index, params)]))
        with self._at("compress"):
            steps[-1] = steps[-1]._replace(settings=Settings(_compression(spec.compress), steps[-1].settings))
        with self._at("requirements"):
            requirements = tuple(word for item in listed(spec.requirements) for word in self._requirement(item))
        sources, base = (input, Path.cwd()) if input else (listed(spec.input), self.folder)
        return Plan(
            name=spec.name or self.folder.name,
            inputs=tuple(inputs.pattern(text, base) for text in sources),
            output=inputs.location(output, Path.cwd()) if output else inputs.location(spec.output, self.folder),
            steps=tuple(steps),
            skip_budget=spec.skip_bad_records,
            requirements=requirements,
        )

    @contextmanager
    def _at(self, *place: str | int) -> Iterator[None]:
        """Give an error that has no position the line of this key."""
        try:
            yield
        except StreamkitError as error:
            raise (error if error.where else self.source.error(place, error.cause, error.fix)) from None

    def _requirement(self, item: str) -> tuple[str, ...]:
        if not item.endswith((".txt", ".whl")):
            return (item,)
        if not (self.folder / item).is_file():
            raise StreamkitError(f"{self.folder / item} does not exist")
        return ("-r", str(self.folder / item)) if item.endswith(".txt") else (str(self.folder / item),)

    def _steps(self, index: int, params: Mapping[str, str]) -> list[tuple[Step, wiring.Order | None]]:
        job, spec = self.spec, self.spec.steps[index]
        here: Place = ("steps", index)
        cargo, archives = Cargo(self.folder), []
        for place, owner in (((), job), (here, spec)):
            for number, entry in enumerate(listed(owner.files)):
                with self._at(*place, "files", number):
                    cargo.add_entry(entry)
            for name, value in owner.settings.items():
                with self._at(*place, "settings", name):
                    check_transportable(name, value)
                    if found := trap(name, Settings(job.settings, spec.settings)):
                        raise found
            for name in owner.env:
                if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
                    raise self.source.error((*place, "env", name), f"{name!r} cannot name an environment variable")
        for number, entry in enumerate(listed(job.archives)):
            with self._at("archives", number):
                path, _, alias = entry.partition("#")
                archives.append(
                    Shipped(self.folder / path, Cargo(self.folder).add(Path(path), alias or Path(path).name))
                )
        env = {**job.env, **spec.env, **{PARAM_PREFIX + env_name(name): value for name, value in params.items()}}
        if wire.PREFIX_VARIABLE in os.environ:
            env.setdefault(wire.PREFIX_VARIABLE, os.environ[wire.PREFIX_VARIABLE])
        if job.skip_bad_records:
            env[SKIP_VARIABLE] = str(job.skip_bad_records)
        programs: dict[str, Program] = {}
        for role in ("mapper", "combiner", "reducer"):
            if (given := getattr(spec, role)) is not None:
                with self._at(*here, role):
                    programs[role] = program(given, cargo, role == "combiner")
        with self._at(*here, "reducers"):
            settings = _settings(spec, Settings(job.settings, spec.settings))
        step = Step(
            name=spec.name or str(index + 1),
            mapper=programs.get("mapper", CAT),
            reducer=programs.get("reducer"),
            combiner=programs.get("combiner", AGGREGATE_COMBINER if programs.get("reducer") == AGGREGATE else None),
            settings=settings,
            env=env,
            files=cargo.shipped(),
            archives=tuple(archives),
        )
        if spec.mrjob is not None:
            from streamkit.plan import mrjobs

            with self._at(*here, "mrjob"):
                if programs or spec.sort:
                    raise StreamkitError("an mrjob step cannot also have a mapper, combiner, reducer or sort")
                return [(found, None) for found in mrjobs.steps(spec.mrjob, step, cargo, self._arguments_from)]
        with self._at(*here, "sort"):
            return [(step, wiring.order(step, spec.sort) if spec.sort else None)]


def _settings(spec: schema.StepSpec, given: Settings) -> Settings:
    whole_files = {names.MIN_SPLIT: str(NEVER_SPLIT)} if spec.whole_files else {}
    reducers = spec.reducers
    if reducers is None and spec.mrjob and not spec.one_reducer:  # the job's own JOBCONF may say
        return Settings(given, whole_files)
    if reducers is None:
        reducers = given.number(names.REDUCES, int(bool(spec.reducer or spec.sort or not spec.mapper)))
    if spec.one_reducer and reducers != 1:
        raise StreamkitError(f"the step has one_reducer, but {reducers} reducers")
    if not reducers and (spec.reducer or spec.combiner or spec.sort):
        raise StreamkitError(
            "with no reducers, the step's reducer, combiner and sort would never run",
            fix="give it `reducers: 1` or more, or remove them",
        )
    return Settings(given, {names.REDUCES: str(reducers)}, whole_files)


def _compression(name: str) -> dict[str, str]:
    codec = COMPRESSION.get(name.lower())
    if codec is None:
        raise StreamkitError(f"unknown compression {name!r}", fix="use gzip, bzip2, deflate or none")
    return {names.COMPRESS: "true", names.CODEC: CODECS + codec} if codec else {}
