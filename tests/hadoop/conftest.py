"""A test that takes `site` runs on the Hadoop that its mark names: local mode for `hadoop`, YARN for `cluster`."""

import zipfile

import pytest
from cluster_support import hdfs_folder
from support import HADOOP, STREAMING_JAR, streamkit, write


class Site:
    def __init__(self, folder, options):
        self.folder, self.options = folder, options
        self.temporary = folder / "tmp, 100%"
        self.temporary.mkdir()
        self.env = {"TMPDIR": str(self.temporary)}

    def write(self, files):
        return write(self.folder, files)

    def run(self, *argv, env=None, **options):
        env = self.env | (env or {})
        done = streamkit("run-hadoop", *self.options, *argv, cwd=self.folder, env=env, timeout=600, **options)
        assert not self.leftovers()
        return done

    def local(self, *argv, **options):
        return streamkit("run-local", *argv, cwd=self.folder, **options)

    def leftovers(self):
        return list(self.folder.rglob("_streamkit-*"))


@pytest.fixture
def site(request, tmp_path):
    if not request.node.get_closest_marker("cluster"):
        yield Site(tmp_path, ["--hadoop", HADOOP, "--streaming-jar", STREAMING_JAR])
        return
    with hdfs_folder() as scratch:
        site = Site(tmp_path, ["--scratch", f"hdfs://{scratch}"])
        site.scratch = scratch
        yield site


@pytest.fixture
def wheelhouse(tmp_path):
    """Variables that make pip use made-up wheels. `fast` is built for each Python and CPU, and 3.9 needs `old`."""
    folder = tmp_path / "wheelhouse"
    folder.mkdir()
    builds = [f"{cp}-{cp}-manylinux2014_{cpu}" for cp in ("cp39", "cp312") for cpu in ("x86_64", "aarch64")]
    for name, tag in [("old", "py3-none-any"), *(("fast", tag) for tag in builds)]:
        needs = 'Requires-Dist: old; python_version < "3.10"\n' * (name == "fast")
        with zipfile.ZipFile(folder / f"{name}-1.0-{tag}.whl", "w") as wheel:
            about = f"{name}-1.0.dist-info"
            wheel.writestr(f"{name}.py", f"TAG = {tag!r}\n")
            wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{needs}")
            wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
            wheel.writestr(f"{about}/entry_points.txt", f"[console_scripts]\n{name} = {name}:main\n")
            wheel.writestr(f"{about}/RECORD", "")
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}
