"""The emulator: split, map, shuffle, reduce and commit on this machine, over real pipes."""

from streamkit.local.options import Options
from streamkit.local.runner import run

__all__ = ["Options", "run"]
