"""The code that runs inside a mapper or reducer. It needs only the standard library of Python 3.9.

Every task pays for these imports, so the package avoids `typing`, `re` and `json` until they are needed.
"""

from .context import input_file, input_name, param, setting
from .errors import TaskError
from .report import count, status
from .run import run_mapper, run_reducer

__all__ = ["TaskError", "count", "input_file", "input_name", "param", "run_mapper", "run_reducer", "setting", "status"]
