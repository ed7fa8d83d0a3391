"""Settings with which Hadoop silently does what nobody means. job.yaml refuses them; `streaming` warns."""

import re

from streamkit.errors import StreamkitError
from streamkit.plan import settings as names
from streamkit.plan.keyspecs import parse_specs
from streamkit.plan.settings import RENAMED, Settings

XML_FORBIDDEN = "[\x00-\x08\x0b\x0c\x0e-\x1f]"


def trap(name: str, settings: Settings) -> StreamkitError | None:
    """Say what is wrong with one of the settings, if anything."""
    name = RENAMED.get(name, name)
    value = settings[name]
    if not value:
        return StreamkitError(f"{name} is empty, so Hadoop uses its default", fix="give it a value, or remove it")
    if (
        name.endswith(("separator", "delimiter"))
        and "fieldsel" not in name
        and re.fullmatch(r"(\\[tnr0-9x])+\w*", value)
    ):
        fix = "write the character itself: \"\\t\" in double quotes in YAML, or $'\\t' in a shell"
        return StreamkitError(f"{name} is the {len(value)} characters {value}, since Hadoop has no escapes", fix=fix)
    if name in (names.COMPARATOR_OPTIONS, names.PARTITIONER_OPTIONS):
        return _key_options(name, settings)
    if name == names.CODEC and not settings.flag(names.COMPRESS):
        return StreamkitError(f"{name} does nothing by itself", fix=f"also set {names.COMPRESS} to true")
    return None


def _key_options(name: str, settings: Settings) -> StreamkitError | None:
    owner, needed = (
        (names.COMPARATOR, "Comparator") if name == names.COMPARATOR_OPTIONS else (names.PARTITIONER, "Partitioner")
    )
    if not settings.text(owner).strip().endswith("KeyFieldBased" + needed):
        return StreamkitError(f"{name} does nothing by itself", fix=f"set {owner} to {names.LIB}KeyFieldBased{needed}")
    specs, ignored = parse_specs(settings.text(name))
    if ignored:
        return StreamkitError(f"Hadoop ignores {' '.join(ignored)} in {name}", fix="use -n, -r, -nr or -k")
    same = settings.text(names.KEY_SEPARATOR, "\t") == settings.text("stream.map.output.field.separator", "\t")
    fields, wanted = settings.number(names.KEY_FIELDS, 1), max((spec.field for spec in specs), default=1)
    if same and wanted > fields and settings.text("stream.map.output", "text") == "text":
        cause = f"{name} names field {wanted}, but Hadoop looks only at the key, which has {fields}"
        return StreamkitError(cause, fix=f"set {names.KEY_FIELDS} to {wanted}")
    return None


def check_transportable(name: str, value: str) -> None:
    if re.search(XML_FORBIDDEN, name + value):
        raise StreamkitError(f"{name} holds a control character, which Hadoop cannot pass to tasks in XML")
