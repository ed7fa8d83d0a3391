"""MapReduce over HTTP with no master: any node maps, asks its peers to map, and reduces."""

from importlib.util import find_spec

from streamkit.errors import StreamkitError

if _missing := [name for name in ("aiohttp", "starlette", "uvicorn") if not find_spec(name)]:
    raise StreamkitError(
        f"the mesh needs packages that are not installed: {', '.join(_missing)}",
        fix="install the mesh extra: pip install '.[mesh]' in streamkit's folder",
    )

from streamkit.mesh.app import Mesh

__all__ = ["Mesh"]
