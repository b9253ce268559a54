"""The local server and its folder, in good and bad times."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from commands import start, wait_until
from faults import is_tidy, servers_in
from wikis import PIES, TOYS, write_tables

import subdag_neo as sn
from subdag_loaders.errors import StoreError
from subdag_neo.store.local import java
from subdag_neo.store.local.server import memory_for

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and permissions")


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    return write_tables(tmp_path_factory.mktemp("toys"), TOYS)


@pytest.fixture(scope="module")
def template(tmp_path_factory, toys):
    """A stopped store with a saved result. Each test gets a copy, which also shows that copies work."""
    with sn.Store(tmp_path_factory.mktemp("template")) as store:
        sn.load(toys, store=store)
        sn.infer("kite", sn.Options(k=2), store=store)
        store.stop()
        return store.folder


@pytest.fixture
def store(template, tmp_path):
    with sn.Store(shutil.copytree(template, tmp_path / "my störe, 1")) as store:
        yield store
    java.end(java.working_in(tmp_path), gently=False)


def kites(store):
    return sorted(entry.title for entry in sn.infer("kite", store=store, save=False).entries)


KITES = ["Box kite", "Red kite", "Stunt kite"]


def test_reloading_keeps_results_and_the_old_graph(cli, store, tmp_path):
    pies, where = write_tables(tmp_path / "pies", PIES), ("--store", store.folder)
    saved = sn.read_result("kite", store)
    with store.connection()._session() as session:
        session.run("CREATE (:Note {text: 'by hand'})")
    assert "--replace" in cli("load", pies, *where).err
    assert cli("load", write_tables(tmp_path / "bad", {"memberships": []}), "--replace", *where).code == 1
    assert kites(store) == KITES

    code, out, _ = cli("load", pies, "--replace", *where)
    (old,) = store.local.replaced()
    assert (code, str(old) in out, is_tidy(store)) == (0, True, True)
    assert len(sn.infer("pie", store=store).entries) == 2  # through a connection that was to the old server
    assert sn.read_result("kite", store) == saved
    assert (saved.graph_replaced, sn.read_result("kite", store).graph_replaced) == (False, True)
    assert {r.page: r.graph_replaced for r in sn.list_results(store)} == {"kite": True, "pie": False}
    listed = cli("results", "list", *where).out.splitlines()[1:]
    assert ["since been replaced" in line for line in listed] == [True, False]
    assert "since been replaced" in cli("results", "show", "kite", *where).err
    assert cli("results", "show", "pie", *where).err == ""
    with sn.Store(old) as kept, kept.connection()._session() as session:
        assert session.run("MATCH (note:Note) RETURN note.text").value() == ["by hand"]

    assert cli("unload", "--yes", *where).code == 0
    assert "No graph is loaded" in cli("infer", "pie", *where).err
    assert len(store.local.replaced()) == 2


def test_eight_first_commands_start_one_server(store):
    environment = os.environ | {"LC_ALL": "C"}
    commands = [
        start("infer", "kite", "-f", "json", "--store", store.folder, env=environment) for _ in range(8)
    ]
    outputs = [command.communicate() for command in commands]
    assert [command.returncode for command in commands] == [0] * 8, outputs
    assert len({out for out, _ in outputs}) == 1
    assert sum("stays running" in err for _, err in outputs) == 1
    assert is_tidy(store)


def test_a_stale_process_id_and_a_taken_port_harm_nobody(cli, store):
    record = store.local.server().home / "endpoint.json"
    last = json.loads(record.read_text())
    sleeper = [sys.executable, "-c", "input()"]
    with (
        subprocess.Popen(sleeper, stdin=subprocess.PIPE, cwd=record.parent) as stranger,
        socket.create_server(("127.0.0.1", last["bolt"])),
    ):
        record.write_text(json.dumps(last | {"pid": stranger.pid, "home": str(record.parent)}))
        assert "not running" in cli("status", "--store", store.folder).out
        assert "No server is running" in cli("stop", "--store", store.folder).out
        assert kites(store) == KITES
        assert stranger.poll() is None
        stranger.kill()
    assert "Stopped" in cli("stop", "--store", store.folder).out
    assert java.working_in(store.folder) == []


@posix_only
def test_a_killed_server_and_a_store_moved_under_its_server_lose_nothing(store, tmp_path):
    saved = sn.infer("train", store=store)
    java.end(java.working_in(store.folder), gently=False)
    assert sn.read_result("train", store) == saved
    with sn.Store(store.folder.rename(tmp_path / "moved")) as moved:
        assert sn.read_result("train", moved) == saved
        assert is_tidy(moved)
    assert not store.folder.exists()


@posix_only
@pytest.mark.parametrize(
    ("moment", "how"), [("import.log", signal.SIGINT), ("import.log", 9), ("endpoint.json", 9)]
)
def test_an_interrupted_load_leaves_the_old_graph(cli, store, tmp_path, moment, how):
    command = start("load", write_tables(tmp_path / "pies", PIES), "--replace", "--store", store.folder)
    wait_until((store.folder / "graph-2" / moment).exists)
    command.send_signal(how)
    assert "Traceback" not in command.communicate()[1]
    assert "4 items" in cli("status", "--store", store.folder).out
    assert not (store.folder / "graph-2").exists()
    assert kites(store) == KITES
    assert is_tidy(store)


def test_a_load_keeps_nobody_from_reading_and_saving(store, tmp_path):
    trains = []

    def infer_meanwhile(progress):
        if progress.stage == "Importing" and progress.ended:  # the load stands still until this returns
            command = start("infer", "train", "--store", store.folder)
            trains.append(command.communicate(timeout=120)[0])

    with sn.watch_progress(infer_meanwhile):
        sn.load(write_tables(tmp_path / "pies", PIES), store=store, replace=True)
    assert "Toy train" in trains[0]
    assert sn.read_result("train", store).graph_replaced
    assert is_tidy(store)


def test_a_deleted_password_strands_nothing(cli, store, tmp_path):
    where, password = ("--store", store.folder), store.local.password_file
    before = store.local.password()
    store.graph()
    password.unlink()
    assert "Password: lost" in cli("status", *where).out
    assert cli("stop", *where).code == 0
    assert cli("load", write_tables(tmp_path / "pies", PIES), "--replace", *where).code == 0
    assert store.local.password() not in (None, before)
    assert len(sn.read_result("kite", store).entries) == 3
    assert stat.S_IMODE(password.stat().st_mode) == 0o600 or os.name != "posix"


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: {"format": 1},
        lambda state: [],
        lambda state: state | {"format": "1"},
        lambda state: state | {"number": "1"},
        lambda state: state | {"graph": {}},
        lambda state: state | {"graph": 5},
        lambda state: state | {"graph": state["graph"] | {"counts": None}},
        lambda state: state | {"graph": state["graph"] | {"sources": [1]}},
    ],
)
def test_a_damaged_record_is_named(cli, template, toys, tmp_path, damage):
    state = tmp_path / "store.json"
    state.write_text(json.dumps(damage(json.loads((template / "store.json").read_bytes()))))
    for command in [("status",), ("infer", "kite"), ("load", toys, "--replace"), ("unload", "--yes")]:
        code, _, err = cli(*command, "--store", tmp_path)
        assert (code, f"{state} is damaged" in err) == (1, True)
    assert cli("stop", "--store", tmp_path).code == 0


def test_status_shows_what_can_be_deleted(cli, store, tmp_path, monkeypatch):
    monkeypatch.setenv("SUBDAG_NEO_DOWNLOADS", str(tmp_path / "downloads"))
    run = tmp_path / "downloads" / "simplewiki" / "20260101"
    run.mkdir(parents=True)
    (run / "page.sql.gz").write_bytes(bytes(2_500_000))
    sn.unload(store)
    replaced, download = [left for left in sn.status(store).leftovers if left.path.is_relative_to(tmp_path)]
    assert (replaced.path, replaced.size > 100_000) == (store.folder / "replaced-1", True)
    assert (download.path, download.size) == (run, 2_500_000)
    out = cli("status", "--store", store.folder).out
    assert all(text in out for text in (f"2.5 MB download: {run}", f"graph: {replaced.path}", "Delete any"))


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs Linux and root")
    yield disk
    java.end(java.working_in(disk), gently=False)
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_and_leaves_the_old_graph(cli, template, small_disk, tmp_path):
    store = sn.Store(shutil.copytree(template, small_disk / "store"))
    (small_disk / "ballast").write_bytes(bytes(shutil.disk_usage(small_disk).free - 2**19))
    code, _, err = cli("load", write_tables(tmp_path / "pies", PIES), "--replace", "--store", store.folder)
    assert (code, "is full" in err or "No space" in err, str(small_disk) in err) == (1, True, True), err
    (small_disk / "ballast").unlink()
    with store:
        assert (kites(store), is_tidy(store)) == (KITES, True)


@pytest.mark.parametrize(
    "command", [("infer", "kite"), ("status",), ("load", "x", "--replace"), ("unload", "--yes")]
)
def test_a_newer_format_is_refused_and_left_alone(cli, store, command):
    state = store.folder / "store.json"
    state.write_text('{"format": 99}')
    code, _, err = cli(*command, "--store", store.folder)
    assert (code, "newer subdag-neo" in err, state.read_text()) == (1, True, '{"format": 99}')


@pytest.mark.parametrize("name", ["password", "store.json", "graph-1/notes.txt"])
def test_a_users_own_files_in_the_folder_are_never_touched(cli, toys, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    code, _, err = cli("load", toys, "--store", tmp_path)
    assert (code, "not ours" in err, (tmp_path / name).read_text()) == (1, True, "mine")


@posix_only
def test_nothing_leaks(demo_store):
    demo_store.graph()
    password, (server,) = demo_store.local.password(), servers_in(demo_store)
    sockets = server.net_connections("inet")
    ends = {address.ip for found in sockets for address in (found.laddr, found.raddr) if address}
    assert ends <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert sum(found.status == psutil.CONN_LISTEN for found in sockets) == 2
    assert stat.S_IMODE(demo_store.local.password_file.stat().st_mode) == 0o600
    assert password not in repr([server.cmdline(), server.environ(), demo_store.connection().address])
    files = [
        path for path in demo_store.folder.rglob("*") if path.suffix in (".log", ".conf", ".json", ".ini")
    ]
    assert not [path for path in files if password.encode() in path.read_bytes()]
    with demo_store.connection()._session() as session:
        reporting = "SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value"
        assert session.run(reporting).value() == ["false", "false"]
    with pytest.raises(StoreError, match="refused the login"):
        sn.Store(uri=demo_store.connection().address.uri, password="neo4j").graph()


def test_stop_all_stops_even_a_server_whose_store_was_deleted(cli, store, demo_store, monkeypatch, tmp_path):
    demo_store.graph()
    monkeypatch.setenv("SUBDAG_NEO_HOME", str(tmp_path / "data"))  # so that other tests' servers go on
    store.graph()
    (server,) = servers_in(store)
    if os.name == "posix":
        shutil.rmtree(store.folder)
    assert Path(cli("stop", "--all").out.split(" of ", 1)[1].strip()) == store.folder
    assert not java.is_working_in(server.pid, tmp_path)
    assert demo_store.local.running()  # it was started with another home


def test_memory_follows_the_store_within_the_machine():
    gib = 2**30
    assert memory_for(gib // 10, 24 * gib)[0] < gib // 2
    assert memory_for(3 * gib, 64 * gib)[0] > 3 * gib
    assert sum(memory_for(50 * gib, 8 * gib)) < 4 * gib


def test_a_small_load_and_its_first_page_start_no_numba(tmp_path):
    script = "import sys, subdag_neo as sn; store = sn.load_demo(sn.Store(sys.argv[1]))"
    script += "; sn.infer('Apple', store=store); store.stop(); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "False\n"
