"""Merging small files, beside `hadoop fs -getmerge`, which validates nothing and leaves the small files in place."""

import json
import os
import random
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.bench.harness import OUT, ROOT, Bench, Contender, q
from streamkit.concat.batch import Workspace, each
from streamkit.storage import locate

FILE_BYTES, RECORDS = 3000, 10


def small_files(folder: Path, size: int) -> None:
    chance = random.Random(1)
    folder.mkdir(exist_ok=True)

    def record() -> str:
        document = {"uuid": str(uuid.UUID(int=chance.getrandbits(128))), "patient": f"TEST^{chance.randrange(10**6)}"}
        document |= {f"result{number}": round(chance.uniform(1, 9), 2) for number in range(8)}
        return json.dumps(document | {"note": "x" * (FILE_BYTES // RECORDS - len(json.dumps(document)) - 13)}) + "\n"

    for number in range(size // FILE_BYTES):
        (folder / f"{number:06}.json").write_text("".join(record() for _ in range(RECORDS)))


def concat(root: object) -> str:
    return q("streamkit", "concat", root, "--all", "--id-field", "uuid", "--min-age", "0")


def on_disk(bench: Bench, title: str, data: Path) -> None:
    @contextmanager
    def fresh_copy() -> Iterator[None]:
        shutil.copytree(data, OUT, copy_function=os.link)
        os.sync()
        yield

    getmerge = q(ROOT / ".hadoop/bin/hadoop", "fs", "-getmerge", data.as_uri(), OUT)
    bench.compare(
        title, Contender("streamkit", concat(OUT), around=fresh_copy), Contender("getmerge", getmerge, target=2)
    )


def on_hdfs(bench: Bench, title: str, data: Path, url: str) -> None:
    uri = f"{url.replace('http', 'webhdfs', 1)}/tmp/bench-{os.urandom(6).hex()}/day"
    storage, day = locate(uri)

    @contextmanager
    def then_put_back() -> Iterator[None]:
        yield
        (batch,) = Workspace(storage, day).batches("kept")
        with OUT.open("wb") as copy:
            copy.writelines(storage.read(f"{day}/{batch.manifest().part.name}"))
        storage.rename(batch.old, f"{day}-sources")
        storage.delete(day, recursive=True)
        storage.rename(f"{day}-sources", day)

    storage.make_folder(day)
    try:
        files = sorted(data.iterdir())
        list(each(storage, lambda path: storage.create(f"{day}/{path.name}", [path.read_bytes()]), files))
        bench.compare(
            title,
            Contender("streamkit", concat(uri), around=then_put_back),
            Contender("getmerge", q("hadoop", "fs", "-getmerge", day, OUT)),
        )
    finally:
        storage.delete(os.path.dirname(day), recursive=True)


def main(bench: Bench) -> None:
    title, url = "Merge 20,000 files of 3 KB", os.environ.get("STREAMKIT_TEST_WEBHDFS", "")
    if bench.wants(f"{title}, local"):
        on_disk(bench, f"{title}, local", bench.data("small-files", 60, small_files))
    if url and bench.wants(f"{title}, HDFS"):
        on_hdfs(bench, f"{title}, HDFS", bench.data("small-files", 60, small_files), url)
