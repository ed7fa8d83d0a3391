"""One contract for every back end. HDFS is the real NameNode and DataNode."""

import os

import pytest
from places import place  # noqa: F401

from streamkit.storage import Local, local


@pytest.fixture
def storage(place):  # noqa: F811
    return place.storage


@pytest.fixture
def root(place):  # noqa: F811
    return place.root


def content(storage, path):
    return b"".join(storage.read(path))


@pytest.mark.parametrize("chunks", [[], [b"a", b"", b"\xff\r\n"], [bytes(range(256)) * 9000] * 2], ids=len)
def test_a_file_reads_back_as_written(storage, root, chunks):
    storage.create(f"{root}/f", iter(chunks))
    assert content(storage, f"{root}/f") == b"".join(chunks)
    assert storage.stat(f"{root}/f")[:3] == ("f", "file", len(b"".join(chunks)))


@pytest.mark.parametrize("name", ["a b+c", "50%25 & x=y;z?", "#LATEST", "a[1]{2}*", "Zoë 日本"])
def test_a_name_is_only_a_name(storage, root, name):
    storage.make_folder(f"{root}/{name}")
    storage.create(f"{root}/{name}/{name}", [b"mine"])
    storage.create(f"{root}/newer", [b"other"])
    storage.rename(f"{root}/{name}/{name}", f"{root}/{name}/{name}2")
    assert [entry.name for entry in storage.entries(f"{root}/{name}")] == [f"{name}2"]
    assert content(storage, f"{root}/{name}/{name}2") == b"mine"


def test_create_never_replaces(storage, root):
    storage.create(f"{root}/f", [b"first"])
    with pytest.raises(FileExistsError):
        storage.create(f"{root}/f", [b"second"])
    assert content(storage, f"{root}/f") == b"first"


def test_create_raises_the_error_of_its_chunks(storage, root):
    def chunks():
        yield b"some"
        yield from storage.read(f"{root}/missing")

    with pytest.raises(FileNotFoundError, match="missing"):
        storage.create(f"{root}/f", chunks())


def test_append_adds_to_the_same_file(storage, root):
    storage.create(f"{root}/f", [b"a"])
    before = storage.stat(f"{root}/f")
    storage.append(f"{root}/f", [b"b"])
    assert content(storage, f"{root}/f") == b"ab"
    assert storage.stat(f"{root}/f").identity == before.identity


def test_rename_keeps_size_time_and_identity(storage, root):
    storage.create(f"{root}/a", [b"x"])
    before = storage.stat(f"{root}/a")
    storage.make_folder(f"{root}/deep/er")
    storage.rename(f"{root}/a", f"{root}/deep/er/b")
    storage.rename(f"{root}/deep", f"{root}/moved")
    storage.sync(root)
    storage.create(f"{root}/a", [b"x"])
    assert storage.entries(f"{root}/moved/er") == [before._replace(name="b")]
    assert storage.stat(f"{root}/a").identity != before.identity


def test_names_tell_folders_from_files_and_a_file_needs_its_folder(storage, root):
    storage.create(f"{root}/file", [])
    storage.make_folder(f"{root}/folder")
    with pytest.raises(FileNotFoundError):
        storage.create(f"{root}/missing/file", [])
    assert storage.names(root) == {"file": False, "folder": True}


@pytest.mark.parametrize("target", ["file", "folder"])
@pytest.mark.parametrize("source", ["file", "folder"])
def test_rename_never_replaces_or_moves_into(storage, root, source, target):
    for name, kind in (("a", source), ("b", target)):
        storage.create(f"{root}/{name}", [name.encode()]) if kind == "file" else storage.make_folder(f"{root}/{name}")
    before = storage.entries(root)
    with pytest.raises(FileExistsError if source == target else OSError):
        storage.rename(f"{root}/a", f"{root}/b")
    assert storage.entries(root) == before


def test_rename_never_replaces_without_the_linux_call(tmp_path, monkeypatch):
    monkeypatch.setattr(local, "_renameat2", None)
    (tmp_path / "a").write_text("a")
    Local().rename(f"{tmp_path}/a", f"{tmp_path}/b")
    (tmp_path / "a").write_text("new")
    with pytest.raises(FileExistsError):
        Local().rename(f"{tmp_path}/a", f"{tmp_path}/b")
    assert (tmp_path / "b").read_text() == "a"


def test_what_is_missing_is_not_found(storage, root):
    storage.create(f"{root}/f", [])
    assert storage.stat(f"{root}/no") is None
    for attempt in (
        lambda: storage.entries(f"{root}/no"),
        lambda: content(storage, f"{root}/no"),
        lambda: storage.append(f"{root}/no", [b"x"]),
        lambda: storage.rename(f"{root}/no", f"{root}/other"),
        lambda: storage.rename(f"{root}/f", f"{root}/no/f"),
    ):
        with pytest.raises(FileNotFoundError):
            attempt()
    with pytest.raises(NotADirectoryError):
        storage.entries(f"{root}/f")


def test_delete_takes_a_full_folder_only_when_told(storage, root):
    storage.make_folder(f"{root}/d")
    storage.make_folder(f"{root}/d")
    storage.create(f"{root}/d/f", [b"x"])
    with pytest.raises(OSError, match="empty"):
        storage.delete(f"{root}/d")
    assert content(storage, f"{root}/d/f") == b"x"
    storage.delete(f"{root}/d", recursive=True)
    storage.delete(f"{root}/d")
    assert storage.entries(root) == []


def test_access_is_set_and_listed(storage, root):
    storage.create(f"{root}/f", [], 0o600)
    entry = storage.stat(f"{root}/f")
    storage.set_access(f"{root}/f", 0o640, entry.owner, entry.group)
    assert (entry.mode, storage.stat(f"{root}/f")) == (0o600, entry._replace(mode=0o640))


def test_links_and_pipes_are_neither_files_nor_folders(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert [entry.kind for entry in Local().entries(str(tmp_path))] == ["other", "other"]
