"""Killing commands, or their server, at random moments, and checking what the next command finds."""

import json
import random
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from importlib.resources import files

import psutil
import pytest
from commands import start, wait_until
from dump_files import write_dumps
from mirror import serving

import subdag_neo as sn
from subdag_neo.store.local import class_archive, java

BLOWS = ["Ctrl-C", "kill -9", "kill -9 of the server"]
COMMANDS = ["load", "infer", "batch", "train", "download"]


class Trials:
    """A store with the demo wiki, or after a load with a copy that has one more article."""

    def __init__(self, folder, mirror, seed):
        self.chance, self.store, self.output = random.Random(seed), sn.Store(folder / "store"), folder / "out"
        self.downloads, self.spare = folder / "downloads", sn.Store(folder / "spare")
        wiki, larger = files("subdag_neo") / "demo_wiki", folder / "larger"
        shutil.copytree(wiki, larger)
        with (larger / "memberships.tsv").open("a", encoding="utf-8") as table:
            table.write("Apple tart\tPies\n")
        (folder / "pages.jsonl").write_text('{"page": "Apple"}\n{"page": "Mercury"}\n' * 40)
        self.output.mkdir()
        self.commands = {
            "load": ["load", larger, "--replace"],
            "infer": ["infer", "Mercury", "-o", self.output / "page.json"],
            "batch": ["batch", folder / "pages.jsonl", "-o", self.output / "pages.jsonl"],
            "train": ["train"],
            "download": ["load", "enwiki", "--mirror", mirror.url, "--views", "none", "--replace"],
        }
        self.seconds = {"load": self.timed(lambda: sn.load(wiki, store=self.store))}
        self.saved = sn.infer("Phoenix", store=self.store)

    @staticmethod
    def timed(work):
        started = time.monotonic()
        work()
        return time.monotonic() - started

    def start(self, name):
        store = self.spare if name == "download" else self.store
        quiet = {"stdout": subprocess.DEVNULL, "start_new_session": True}
        return store, start(*self.commands[name], "--store", store.folder, **quiet)

    def finish(self, name):
        command = self.start(name)[1]
        assert command.wait() == 0, command.stderr.read()

    def strike(self, name, blow):
        """Returns whether the command was cut short."""
        if name not in self.seconds:
            self.seconds[name] = self.timed(lambda: self.finish(name))
        shutil.rmtree(self.downloads, ignore_errors=True)
        store, command = self.start(name)
        process = psutil.Process(command.pid)
        time.sleep(self.chance.uniform(0.1, 0.95) * self.seconds[name])
        helpers = []
        with suppress(psutil.NoSuchProcess):
            helpers = [
                child for child in process.children(True) if not java.is_working_in(child.pid, store.folder)
            ]
        if blow == "kill -9 of the server":
            java.end(java.working_in(store.folder), gently=False)
        else:
            command.send_signal(signal.SIGINT if blow == "Ctrl-C" else signal.SIGKILL)
        errors = command.communicate(timeout=300)[1]
        assert blow == "kill -9" or "Traceback" not in errors, errors
        wait_until(lambda: not any(map(_alive, helpers)), 20)
        store.close()  # so that it connects as the next command does
        self.check_download() if name == "download" else self.check()
        return command.returncode != 0

    def check(self):
        store = self.store
        graph = store.graph()
        assert len(sn.infer(articles="all", store=store, save=False).entries) == (
            graph.counts["articles"] - graph.counts["disambiguation pages"]
        )
        assert sn.read_result("Phoenix", store) == self.saved
        for page in sn.list_results(store):
            assert len(sn.read_result(page.page, store).entries) == page.articles
        chosen = {row["category"] for row in store.read("explore/chosen_categories")}
        pages = [sn.read_result(page.page, store) for page in sn.list_results(store)]
        assert not chosen or chosen in [
            {h.category for h in page.headings if h.is_category} for page in pages
        ]
        for path in self.output.iterdir():
            assert path.name in ("page.json", "pages.jsonl")
            whole = [path.read_bytes()] if path.suffix == ".json" else path.read_bytes().splitlines()
            assert len(list(map(json.loads, whole))) in (1, 80)
        if (store.folder / "topics.npz").exists():
            command = start("classify", "-", "--store", store.folder, stdin=subprocess.PIPE)
            errors = command.communicate("A planet orbits a star.")[1]
            assert command.returncode == 0 or "has changed" in errors, errors
        assert is_tidy(store)

    def check_download(self):
        with suppress(sn.NotFoundError):
            self.spare.graph()
            assert is_tidy(self.spare)
        self.finish("download")
        assert self.spare.graph().counts["articles"] == 49_999
        assert all(path.suffix in (".gz", "") for path in self.downloads.rglob("*"))


@contextmanager
def trials_in(folder, seed):
    with serving() as mirror, pytest.MonkeyPatch.context() as patch:
        # Enough rows that the download and the reading take a while.
        chance = random.Random(seed)
        pages = [(n, 0, f"Kite_{chance.randbytes(60).hex()}", 0) for n in range(1, 50_000)]
        mirror.publish(write_dumps(folder / "dumps", page=pages))
        patch.setenv("SUBDAG_NEO_DOWNLOADS", str(folder / "downloads"))
        try:
            yield Trials(folder, mirror, seed)
        finally:
            java.end(java.working_in(folder), gently=False)


def _alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def servers_in(store):
    """Its Java processes, but for the one that a machine's first load leaves to make the class archive."""
    found = []
    for process in java.working_in(store.folder):
        with suppress(psutil.Error):
            found += [process] * (class_archive.DUMP not in process.cmdline())
    return found


def is_tidy(store):
    homes = list(store.folder.glob("graph-*"))
    return len(homes) == len(servers_in(store)) == 1 and not list(store.folder.rglob(".*draft*"))
