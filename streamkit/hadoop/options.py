"""How to reach Hadoop, and what its nodes have."""

from collections.abc import Mapping
from typing import NamedTuple


class Options(NamedTuple):
    hadoop: str = ""  # the client's command; found if empty
    streaming_jar: str = ""  # found if empty
    python: str = "python3"  # on the nodes: a name, an absolute path, or a path into one of the job's archives
    wheels_for: str = ""  # the nodes' Python and CPU, as `Node.parse` reads them; a run asks the cluster if empty
    settings: Mapping[str, str] = {}  # win over the job's own, and reach every client command
    scratch: str = ""  # a folder on the cluster for inputs and intermediate data; the user's home by default
    overwrite: bool = False
    time_limit: float | None = None  # seconds for the whole run, after which the job is killed
    command_limit: float = 120.0  # seconds for a client command that moves no data
    logs: bool = False  # fetch the logs of a job that succeeded too, which means waiting for YARN to gather them
