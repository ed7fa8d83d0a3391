import io
import tarfile
import zipfile

import pytest

from streamkit.errors import StreamkitError
from streamkit.plan.archives import unpack


def tar_of(path, *members):
    with tarfile.open(path, "w") as tar:
        for name, kind, target in members:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, str(target)
            tar.addfile(member, io.BytesIO())
    return path


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "secret").touch(0o600)
    file = tarfile.REGTYPE
    archives = [
        tar_of(tmp_path / "up.tar", ("../outside/x", file, "")),
        tar_of(tmp_path / "through.tar", ("link", tarfile.SYMTYPE, outside), ("link/x", file, "")),
        tar_of(tmp_path / "hard.tar", ("link", tarfile.LNKTYPE, outside / "secret")),
        tmp_path / "up.zip",
    ]
    with zipfile.ZipFile(archives[-1], "w") as archive:
        archive.writestr("../outside/x", "")
    for path in archives:
        with pytest.raises(StreamkitError):
            unpack(path, path.with_name(path.name + ".d"))
    assert [(path.name, path.stat().st_mode & 0o777) for path in outside.iterdir()] == [("secret", 0o600)]


def test_a_link_to_the_nodes_interpreter_is_kept(tmp_path):
    unpack(tar_of(tmp_path / "venv.tar", ("bin/python", tarfile.SYMTYPE, "/usr/bin/python3")), tmp_path / "venv")
    assert str((tmp_path / "venv/bin/python").readlink()) == "/usr/bin/python3"


def test_an_archive_that_expands_too_far_is_refused_before_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("zeros", "0")
        archive.infolist()[0].file_size = 3 << 30
    with pytest.raises(StreamkitError, match="past the limit"):
        unpack(tmp_path / "big.zip", tmp_path / "big")
    assert not list((tmp_path / "big").iterdir())
