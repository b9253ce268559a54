"""The class archive, which Java makes in the background. These hold a few classes, so they take a second."""

import pytest
from commands import wait_until

from subdag_neo.store.local import class_archive, java
from subdag_neo.store.local.class_archive import archive_file, archive_in_background, sharing_flag
from subdag_neo.store.local.server import Server


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder of a server that has run, on a machine with no archive."""
    monkeypatch.setattr(class_archive, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr("psutil.Process.nice", lambda *_: None)  # other tests would starve it
    (home := tmp_path / "home").mkdir()
    (home / "server.classes").write_text("java/util/ArrayDeque id: 1\njava/util/Half")
    yield home
    Server(home).stop()


def made(home):
    archive_in_background(home)
    wait_until(lambda: not java.working_in(home))
    return sharing_flag(home / "server.log") == f"-XX:SharedArchiveFile={archive_file()}"


def test_stop_ends_the_work_and_the_next_start_does_it_again(home):
    archive_in_background(home)
    archive_in_background(home)
    assert len(java.working_in(home)) == 1
    assert Server(home).stop()
    assert not java.working_in(home)
    assert "DumpLoadedClassList" in sharing_flag(home / "server.log")
    assert made(home)
    assert b"java/util/ArrayDeque" in archive_file().read_bytes()


def test_a_draft_that_was_cut_short_is_not_taken(home):
    archive_in_background(home)
    wait_until(lambda: not java.working_in(home))
    (draft,) = home.parent.glob("*.jsa")
    whole = draft.read_bytes()
    draft.chmod(0o644)
    draft.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    assert "DumpLoadedClassList" in sharing_flag(home / "server.log")
    assert not list(home.parent.glob("*.jsa"))


def test_a_failure_is_not_repeated_at_every_start(home):
    (home / "server.classes").write_text("@no-such-directive\n")
    assert not made(home)
    archive_in_background(home)
    assert not java.working_in(home)
