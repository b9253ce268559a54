"""Killing commands, or their server, at random moments, and checking what the next command finds."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.resources import files
from itertools import count

import httpx
import psutil
import pytest
from commands import start, wait_until
from dump_files import write_dumps
from editor import edited, visitor
from mirror import serving

import subdag_neo as sn
from subdag_neo.store.local import class_archive, java
from subdag_neo.store.local.jars import neo4j_jars

BLOWS = ["Ctrl-C", "kill -9", "kill -9 of the server"]
COMMANDS = ["load", "infer", "batch", "train", "download", "check", "serve", "edit", "delete", "views"]
COMMANDS += ["table", "ontology", "demo"]

_GOODS, _TERMS = 20_000, 5_000
_SPARE_ARTICLES = {"download": 49_999, "table": _GOODS, "ontology": 2 * _TERMS}


class Trials:
    """A store with the demo wiki, or after a load with a copy that has one more article.

    Other graphs go into a spare store. `demo` is a machine's first, which goes on to make the class archive.
    """

    def __init__(self, folder, mirror, seed):
        self.chance, self.store, self.output = random.Random(seed), sn.Store(folder / "store"), folder / "out"
        self.folder, self.downloads, self.spare = folder, folder / "downloads", sn.Store(folder / "spare")
        self.fresh = sn.Store(folder / "fresh" / "demo")
        wiki, larger = files("subdag_neo") / "demo_wiki", folder / "larger"
        shutil.copytree(wiki, larger)
        with (larger / "memberships.tsv").open("a", encoding="utf-8") as table:
            table.write("Apple tart\tPies\n")
        (folder / "pages.jsonl").write_text('{"page": "Apple"}\n{"page": "Mercury"}\n' * 40)
        (folder / "pageviews-20260101-120000").write_text("en Apple 7 0\nen Mercury_(planet) 9 0\n")
        self.output.mkdir()
        self.commands = {
            "load": ["load", larger, "--replace"],
            "infer": ["infer", "Mercury", "-o", self.output / "page.json"],
            "batch": ["batch", folder / "pages.jsonl", "-o", self.output / "pages.jsonl"],
            "train": ["train"],
            "download": ["load", "enwiki", "--mirror", mirror.url, "--views", "none", "--replace"],
            "check": ["check"],
            "serve": ["serve", "--no-open", "--port", 0],
            "edit": ["infer", "Mercury", "--move", "Mercury (planet)=Sky"],
            "delete": ["results", "delete", "Apple"],
            "views": ["views", folder / "pageviews-20260101-120000", "--wiki", "enwiki"],
            "table": ["load", _write_goods(folder), "--replace"],
            "ontology": ["load", *_write_genes(folder), "--replace"],
            "demo": ["demo"],
        }
        self.seconds = {"load": self.timed(lambda: sn.load(wiki, store=self.store))}
        self.saved = sn.infer("Phoenix", store=self.store)

    @staticmethod
    def timed(work):
        started = time.monotonic()
        work()
        return time.monotonic() - started

    def store_of(self, name):
        return self.fresh if name == "demo" else self.spare if name in _SPARE_ARTICLES else self.store

    def start(self, name, stdout=subprocess.DEVNULL):
        places = {"SUBDAG_NEO_HOME": str(self.folder / "home")}
        places |= {"XDG_CACHE_HOME": str(self.fresh.folder.parent)} if name == "demo" else {}
        settings = {"stdout": stdout, "start_new_session": True, "env": os.environ | places}
        return start(*self.commands[name], "--store", self.store_of(name).folder, **settings)

    def finish(self, name):
        command = self.start(name)
        assert command.wait() == 0, command.stderr.read()

    def prepare(self, name):
        shutil.rmtree(self.downloads, ignore_errors=True)
        if name == "delete":
            sn.infer("Apple", store=self.store)
        if name == "demo":
            self.fresh.stop()
            shutil.rmtree(cache := self.fresh.folder.parent, ignore_errors=True)
            shutil.copytree(neo4j_jars(), cache / "subdag-neo" / neo4j_jars().name)

    def strike(self, name, blow):
        """Returns whether the command was cut short."""
        if name == "serve":
            return self.strike_editor(blow)
        if name not in self.seconds:
            self.prepare(name)
            self.seconds[name] = self.timed(lambda: self.finish(name))
        self.prepare(name)
        store, command = self.store_of(name), self.start(name)
        process = psutil.Process(command.pid)
        time.sleep(self.chance.uniform(0.1, 0.95) * self.seconds[name])
        helpers = []
        with suppress(psutil.NoSuchProcess):
            helpers = [
                child for child in process.children(True) if not java.is_working_in(child.pid, store.folder)
            ]
        _deal(blow, command, store)
        errors = command.communicate(timeout=300)[1]
        assert blow == "kill -9" or "Traceback" not in errors, errors
        wait_until(lambda: not any(map(_alive, helpers)), 20)
        store.close()  # so that it connects as the next command does
        if name == "demo":
            self.check_demo()
        elif name in _SPARE_ARTICLES:
            self.check_spare(name)
        else:
            self.check()
        return command.returncode != 0

    def strike_editor(self, blow):
        """An edit or a save that the editor has confirmed must be there afterwards."""
        confirmed = {}

        def edit_and_save(client, view):
            with suppress(httpx.HTTPError):
                for number in count(int(time.time() * 1000)):
                    move = {"edit": "Move", "entry": "Mercury (planet)", "heading": f"Trial {number}"}
                    view = edited(client, view, move).raise_for_status().json()
                    confirmed["edit"] = number
                    client.post(f"drafts/{view['id']}/save").raise_for_status()
                    confirmed["save"] = number

        command = self.start("serve", subprocess.PIPE)
        with visitor(command.stdout.readline().strip()) as client, ThreadPoolExecutor(1) as aside:
            try:
                view = client.post("drafts", json={"keyword": "Mercury"}).raise_for_status().json()
                if not view["canSave"]:  # it is from before a load
                    view = client.post(f"drafts/{view['id']}/again").raise_for_status().json()
                editing = aside.submit(edit_and_save, client, view)
                wait_until(lambda: "save" in confirmed or editing.done())
                time.sleep(self.chance.uniform(0, 0.5))
                _deal(blow, command, self.store)
                if blow == "kill -9 of the server":  # the editor starts it again, and goes on saving
                    before = confirmed["save"]
                    wait_until(lambda: confirmed["save"] > before + 1 or editing.done())
                    assert not editing.done()
                    command.send_signal(signal.SIGINT)
                errors = command.communicate(timeout=120)[1]
            finally:
                command.kill()
        assert "Traceback" not in errors, errors
        self.store.close()
        assert _last_trial(sn.read_result("Mercury", self.store).render("tree")) >= confirmed["save"]
        command = self.start("serve", subprocess.PIPE)
        try:
            with visitor(command.stdout.readline().strip()) as client:
                assert _last_trial(client.get(f"drafts/{view['id']}").text) >= confirmed["edit"]
        finally:
            command.kill()
            command.communicate()
        self.check()
        return True

    def check(self):
        store = self.store
        graph = store.graph()
        entries = sn.infer(articles="all", store=store, save=False).entries
        assert len(entries) == graph.counts["articles"] - graph.counts["disambiguation pages"]
        with store.connection()._session() as session:
            viewed = session.run("MATCH (a:SubdagArticle) WHERE a.views > 0 RETURN count(a)").single()[0]
        assert viewed == graph.counts["articles with views"]
        assert sn.read_result("Phoenix", store) == self.saved
        for page in sn.list_results(store):
            assert len(sn.read_result(page.page, store).entries) == page.articles
        chosen = {row["category"] for row in store.read("explore/chosen_categories")}
        pages = [sn.read_result(page.page, store) for page in sn.list_results(store)]
        assert not chosen or chosen in [
            {h.category for h in page.headings if h.is_category} for page in pages
        ]
        assert all(report.findings for report in sn.read_worklist(store))
        for path in self.output.iterdir():
            assert path.name in ("page.json", "pages.jsonl")
            whole = [path.read_bytes()] if path.suffix == ".json" else path.read_bytes().splitlines()
            assert len(list(map(json.loads, whole))) in (1, 80)
        if (store.folder / "topics.npz").exists():
            command = start("classify", "-", "--store", store.folder, stdin=subprocess.PIPE)
            errors = command.communicate("A planet orbits a star.")[1]
            assert command.returncode == 0 or "has changed" in errors, errors
        assert is_tidy(store)

    def check_spare(self, name):
        with suppress(sn.NotFoundError):
            assert self.spare.graph().counts["articles"] in _SPARE_ARTICLES.values()
            assert is_tidy(self.spare)
        self.finish(name)
        assert self.spare.graph().counts["articles"] == _SPARE_ARTICLES[name]
        assert all(path.suffix in (".gz", "") for path in self.downloads.rglob("*"))

    def check_demo(self):
        """Kill whatever makes the class archive too. The demo must work, and `stop` must end everything."""
        self.finish("demo")
        time.sleep(self.chance.uniform(0, 25))
        java.end(java.working_in(self.fresh.folder), gently=False)
        self.finish("demo")
        assert is_tidy(self.fresh)
        self.fresh.stop()
        assert not java.working_in(self.folder / "fresh")


def _deal(blow, command, store):
    if blow == "kill -9 of the server":
        java.end(java.working_in(store.folder), gently=False)
    else:
        command.send_signal(signal.SIGINT if blow == "Ctrl-C" else signal.SIGKILL)


def _last_trial(text):
    return max(map(int, re.findall(r"Trial (\d+)", text)))


def _write_goods(folder):
    rows = (f"Item {n},Aisle {n % 9} > Shelf {n % 900},{n % 97 + 1}\n" for n in range(_GOODS))
    (folder / "goods.csv").write_text("Product,Category,Revenue\n" + "".join(rows))
    return folder / "goods.csv"


def _write_genes(folder):
    terms = (f"[Term]\nid: GO:{n}\nname: step {n}\nis_a: GO:{n // 5}\n\n" for n in range(1, _TERMS))
    (folder / "go.obo").write_text("format-version: 1.2\n\n[Term]\nid: GO:0\nname: life\n\n" + "".join(terms))
    line = (
        "DB\tP{0}\tG{0}\tinvolved_in\tGO:{1}\tPMID:1\tIDA\t\tP\t\t\tprotein\ttaxon:9606\t20240101\tDB\t\t\n"
    )
    genes = (line.format(n, n % _TERMS) for n in range(2 * _TERMS))
    (folder / "genes.gaf").write_text("!gaf-version: 2.2\n" + "".join(genes))
    return folder / "go.obo", folder / "genes.gaf"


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
