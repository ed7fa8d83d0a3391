"""Decides which streams of a job are typed, and gives each secondary sort the settings that suit its stream."""

from collections.abc import Iterator
from typing import NamedTuple

from streamkit.errors import StreamkitError
from streamkit.plan import settings as names
from streamkit.plan.model import RUNTIME, Command, Step
from streamkit.plan.programs import CAT, is_script
from streamkit.plan.schema import SortSpec, listed
from streamkit.plan.settings import LIB, Settings
from streamkit.task import wire

PASS_THROUGH = Command((RUNTIME + ".identity",), runtime=True)

# Any of these changes the lines between one step and the next.
_BETWEEN_STEPS = (
    names.INPUT_FORMAT,
    names.OUTPUT_FORMAT,
    "mapreduce.output.textoutputformat.separator",
    "stream.map.input.ignoreKey",
    "stream.map.output.field.separator",
    "stream.reduce.output.field.separator",
    "textinputformat.record.delimiter",
)


class Order(NamedTuple):
    group_by: int
    flags: list[str]  # for each later field, as `sort` spells them: "", "r", "n" or "nr"


def order(step: Step, sort: SortSpec) -> Order:
    """Check a step's `sort:`."""
    if clash := {names.PARTITIONER, names.COMPARATOR, names.KEY_FIELDS, names.KEY_SEPARATOR} & set(step.settings):
        raise StreamkitError(f"sort: and the setting {min(clash)} both decide the order", fix="keep one of them")
    if step.combiner:
        raise StreamkitError("a step with sort: cannot have a combiner", fix="pass combiner= to task.run_mapper")
    flags = []
    for text in listed(sort.then) or [""]:
        words = set(text.lower().split())
        if not words or words - {"numeric"} not in (set(), {"ascending"}, {"descending"}):
            raise StreamkitError(f"unknown order {text!r}", fix="use ascending or descending, with or without numeric")
        flags.append("n" * ("numeric" in words) + "r" * ("descending" in words))
    if is_script(step.mapper) and _typed_reduce_side(step) and any("n" in flag for flag in flags):
        raise StreamkitError(
            "streamkit scripts sort each field by its type, so numeric would do nothing",
            fix="yield the field as an int or a float, and remove the word numeric",
        )
    return Order(sort.group_by, flags)


def wired(steps: list[tuple[Step, Order | None]]) -> Iterator[Step]:
    """Tell each step which of its streams are typed: those with streamkit scripts at both ends."""
    typed_input = False
    for (step, sort), (following, following_sort) in zip(steps, [*steps[1:], (None, None)]):
        if typed_input and step.mapper == CAT:
            step = step._replace(mapper=PASS_THROUGH)
        typed_mapper = is_script(step.mapper) or step.mapper == PASS_THROUGH
        typed_shuffle = typed_mapper and _typed_reduce_side(step)
        typed_output = (
            following is not None
            and (is_script(step.reducer) if step.reducers else typed_mapper)
            and _can_read_typed(following, following_sort)
            and _prefix(step) == _prefix(following) != ""
            and not any(name in side.settings for side in (step, following) for name in _BETWEEN_STEPS)
        )
        streams = (typed_input, typed_shuffle if step.reducers else typed_output, typed_output)
        env = {**step.env, wire.WIRE_VARIABLE: ",".join("typed" if typed else "plain" for typed in streams)}
        if sort:
            env[wire.SORT_VARIABLE] = f"{sort.group_by}:{''.join('d' if 'r' in flag else 'a' for flag in sort.flags)}"
            step = step._replace(settings=Settings(step.settings, _sort_settings(sort, typed_shuffle)))
        yield step._replace(env=env)
        typed_input = typed_output


def _prefix(step: Step) -> str:
    return step.env.get(wire.PREFIX_VARIABLE, wire.DEFAULT_PREFIX)


def _typed_reduce_side(step: Step) -> bool:
    """Whether nothing but streamkit scripts will look at the step's map output."""
    watched = any(step.settings.text(name, usual) != usual for name, usual in wire.UNTOUCHED.items())
    scripts = is_script(step.reducer) and (not step.combiner or is_script(step.combiner))
    return scripts and bool(_prefix(step)) and not watched


def _can_read_typed(step: Step, sort: Order | None) -> bool:
    numeric_text = sort is not None and any("n" in flag for flag in sort.flags)
    return is_script(step.mapper) or (step.mapper == CAT and is_script(step.reducer) and not numeric_text)


def _sort_settings(sort: Order, typed: bool) -> dict[str, str]:
    """A typed key is two fields that sort as bytes. A plain one needs Hadoop's field comparator."""
    settings = {names.PARTITIONER: LIB + "KeyFieldBasedPartitioner"}
    if typed:
        return settings | {names.KEY_FIELDS: "2", names.PARTITIONER_OPTIONS: "-k1,1"}
    flags = [""] * sort.group_by + sort.flags
    return settings | {
        names.KEY_FIELDS: str(len(flags)),
        names.PARTITIONER_OPTIONS: f"-k1,{sort.group_by}",
        names.COMPARATOR: LIB + "KeyFieldBasedComparator",
        names.COMPARATOR_OPTIONS: " ".join(f"-k{field},{field}{flag}" for field, flag in enumerate(flags, 1)),
    }
