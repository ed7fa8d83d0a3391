"""Who may use a node."""

from collections.abc import Mapping
from hmac import compare_digest

from streamkit.mesh.config import TOKEN_VARIABLE, is_loopback
from streamkit.mesh.errors import Refusal


def check_caller(headers: Mapping[str, str], client: str, token: str) -> None:
    """`client` is the caller's address, or "" where the server knows of none."""
    host = headers.get("host", "")
    if _from_another_origin(headers, host):
        raise Refusal(403, "a page from another origin cannot use this node")
    if token:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), token.encode()):
            raise Refusal(401, "the token is missing or wrong", "send the header Authorization: Bearer TOKEN")
        return
    # A hostile page can point its own name at 127.0.0.1, and the browser then takes us for the page's origin.
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    # A service that mounts the mesh, or a proxy in front of it, may listen anywhere.
    remote = ("." in client or ":" in client) and not is_loopback(client)
    if remote or not is_loopback(name):
        fix = f"call it as localhost or 127.0.0.1, or start every node with the same {TOKEN_VARIABLE}"
        raise Refusal(403, "a node with no token answers only on loopback", fix)


def _from_another_origin(headers: Mapping[str, str], host: str) -> bool:
    if site := headers.get("sec-fetch-site"):  # sent even for an image, which has no Origin
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2].lower() != host.lower()
