import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import psutil
import pytest
from commands import start, wait_until

import subdag_neo as sn

DEMO = ("--store", ":demo")
KEYWORDS = ["Apple", "Mercury", "Phoenix", "Java"]


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def many_pages(count):
    articles = [
        "Apple pie",
        "Apple juice",
        "Apple Inc.",
        "Apple TV",
        "Apple Watch",
        "Big Apple",
        "Apple",
        "Java",
    ]
    return [{"page": f"Page {number}", "articles": articles[number % 3 :]} for number in range(count)]


@pytest.mark.parametrize("workers", [1, 3])
def test_each_page_is_what_infer_gives(demo_store, workers):
    options = sn.Options(estimator="gibbs", seed=1)
    alone = [
        replace(sn.infer(keyword, options, store=demo_store, save=False), marginals={})
        for keyword in KEYWORDS
    ]
    assert list(sn.batch(KEYWORDS, options, store=demo_store, save=False, workers=workers)) == alone


def test_every_disambiguation_page_is_saved_and_marginals_are_left_alone(cli, demo_store):
    sn.infer("Will", store=demo_store)
    marginals = demo_store.read("explore/highest_marginals")
    code, out, _ = cli("batch", *DEMO)
    pages = {page["page"]: page for page in lines(out)}
    assert (code, "marginals" in pages["Apple"], "Mercury" in pages) == (0, False, True)
    assert sn.read_result("Apple", demo_store).to_dict() == pages["Apple"] | {"marginals": {}}
    assert demo_store.read("explore/highest_marginals") == marginals


def test_bad_pages_are_reported_and_the_rest_go_on(cli, demo_store, tmp_path):
    path = tmp_path / "pages.jsonl"
    path.write_text('{"page": "Qqqq"}\n{oops\n{"page": "X", "articles": 3}\n\n{"page": "Java"}\n')
    code, _, err = cli("batch", path, "-o", tmp_path / "out.jsonl", "--no-save", *DEMO)
    assert (code, "line 2" in err, "line 3" in err, "Qqqq" in err) == (1, True, True, True)
    assert ["error" in page for page in lines((tmp_path / "out.jsonl").read_text("utf-8"))] == [True] * 3 + [
        False
    ]


def test_a_killed_batch_leaves_no_worker_and_resumes(cli, scratch_store, tmp_path):
    from importlib.resources import files

    sn.load(files("subdag_neo") / "demo_wiki", store=scratch_store)
    pages, path, output = many_pages(300), tmp_path / "pages.jsonl", tmp_path / "out" / "pages.jsonl"
    path.write_text("".join(json.dumps(page) + "\n" for page in pages))
    output.parent.mkdir()
    command = start("batch", path, "-o", output, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    wait_until(
        lambda: any(journal.stat().st_size for journal in scratch_store.folder.glob("batches/*.jsonl"))
    )
    workers = psutil.Process(command.pid).children(recursive=True)
    command.kill()
    command.wait()
    wait_until(lambda: not any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in workers))
    assert not output.exists()

    sn.delete_result("Page 0", scratch_store)  # it would come back if it were made again
    code, _, err = cli("batch", path, "-o", output)
    assert (code, "Resuming after" in err, list(output.parent.iterdir())) == (0, True, [output])
    assert [page["page"] for page in lines(output.read_text("utf-8"))] == [page["page"] for page in pages]
    assert [saved.page for saved in sn.list_results(scratch_store)] == sorted(
        page["page"] for page in pages[1:]
    )


def deadly_page():
    """A page that ends any worker which looks up its titles."""

    class Titles(list):
        def __iter__(self, test_process=os.getpid()):
            if os.getpid() != test_process:
                os._exit(1)
            return super().__iter__()

    return {"page": "Deadly", "articles": Titles(["Apple pie"])}


def assert_only_the_deadly_page_fails(store, **workers):
    pages = many_pages(9)
    pages.insert(4, deadly_page())
    outcomes = list(sn.batch(pages, store=store, save=False, **workers))
    assert [outcome.page for outcome in outcomes] == [page["page"] for page in pages]
    assert [outcome.page for outcome in outcomes if isinstance(outcome, sn.Failure)] == ["Deadly"]
    assert "killed its worker" in outcomes[4].error


def test_a_page_that_kills_its_worker_fails_alone(demo_store):
    assert_only_the_deadly_page_fails(demo_store, workers=1)


def test_a_page_that_kills_dask_workers_fails_alone(demo_store):
    distributed, dask = pytest.importorskip("distributed"), pytest.importorskip("dask")
    settings = {
        "n_workers": 1,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.LocalCluster(**settings) as cluster,
    ):
        assert_only_the_deadly_page_fails(demo_store, scheduler=cluster.scheduler_address)
        reports = sn.worklist(store=demo_store, save=False, scheduler=cluster.scheduler_address)
        assert sn.check("Apple Valley", store=demo_store, save=False) in list(reports)


def test_a_batch_says_that_it_waits_for_a_dask_worker(demo_store, caplog):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**settings) as cluster, ThreadPoolExecutor() as pool:
        caplog.set_level("INFO", "subdag_neo")
        pages = sn.batch(["Apple"], store=demo_store, save=False, scheduler=cluster.scheduler_address)
        made = pool.submit(list, pages)
        try:
            wait_until(lambda: "Waiting for a worker" in caplog.text)
        finally:
            cluster.scale(1)
        assert [page.page for page in made.result()] == ["Apple"]


def test_workers_word_a_failure_as_their_caller_would(cli, demo_store, tmp_path):
    (tmp_path / "pages.jsonl").write_text('{"page": "Apple"}')
    assert ": --pin" in cli("batch", tmp_path / "pages.jsonl", "--pin", "Qqqq", *DEMO).err
    (failure,) = sn.batch(["Apple"], sn.Options(pin="Qqqq"), store=demo_store, workers=1)
    assert failure.error.startswith("pin")


def test_dask_outlives_a_killed_worker(demo_store, tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def dask(*arguments):
            command = [sys.executable, "-m", "dask", *map(str, arguments), *loopback]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        file = tmp_path / "scheduler.json"
        dask("scheduler", "--port", "0", "--scheduler-file", file)
        workers = [
            dask("worker", "--scheduler-file", file, "--no-nanny", "--nthreads", "1") for _ in range(2)
        ]
        client = stack.enter_context(distributed.Client(scheduler_file=str(file), timeout=120))
        client.wait_for_workers(2)
        pages, outcomes = many_pages(300), []
        for outcome in sn.batch(pages, store=demo_store, save=False, scheduler=client.scheduler.address):
            outcomes.append(outcome)
            if len(outcomes) == 30:
                workers[0].kill()
        assert len(client.nthreads()) == 1
    assert [outcome.page for outcome in outcomes] == [page["page"] for page in pages]
    last = sn.infer("Page 299", articles=pages[299]["articles"], store=demo_store, save=False)
    assert outcomes[-1] == replace(last, marginals={})
