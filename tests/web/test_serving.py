"""What the server keeps, and what it refuses."""

import gzip
import json
import re
import shutil
import signal
import socket
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import commands
import httpx
import pytest
from editor import PAGE, edited, visitor
from stored_formats import FOLDER
from wikis import PIES, TOYS, write_tables

from subdag_neo.api.infer import infer
from subdag_neo.api.load import load
from subdag_neo.api.results import list_results, read_result
from subdag_neo.web import guard
from subdag_neo.web.guard import Audience
from subdag_neo.web.orders import LABELS

SHARED = Audience("127.0.0.1", "https://tool.example")
RENAME = {"edit": "Rename", "heading": "Cars", "label": "Vehicles"}


def titles(view):
    return sorted(entry[0] for section in view["sections"] for entry in section["entries"])


def outline(wikitext):
    """The headings and links, in order. The house style around them may change."""
    return re.findall(r"(?m)^=+ .* =+$|\[\[[^]|]+", wikitext)


def links(wikitext):
    return [part for part in outline(wikitext) if part.startswith("[[")]


def test_a_draft_outlives_a_restart_an_infer_and_its_graph(serving, scratch_store, tmp_path):
    load(write_tables(tmp_path / "toys", TOYS), store=scratch_store, yes=True)
    with serving(scratch_store) as address, visitor(address) as client:
        view = client.post("drafts", json={"keyword": "kite"}).json()
        view = edited(client, view, {"edit": "Move", "entry": "Red kite", "heading": "Rare > Red"}).json()
        client.post(f"drafts/{view['id']}/save").raise_for_status()
        assert "Rare" in str(read_result(view["page"], scratch_store))
    infer("kite", store=scratch_store)
    load(write_tables(tmp_path / "pies", PIES), store=scratch_store, replace=True)
    with serving(scratch_store) as address, visitor(address) as client:
        assert [draft["id"] for draft in client.get("site").json()["drafts"]] == [view["id"]]
        again = client.post("drafts", json={"keyword": "kite"}).json()
        assert "since been replaced" in again["warnings"][0]
        assert again | {"warnings": [], "canSave": True} == view
        assert client.post(f"drafts/{view['id']}/again").status_code == 404  # which must not cost the edits
        undone = client.post(f"drafts/{view['id']}/undo", json={"version": view["version"]}).json()
        assert "Rare" not in [section["label"] for section in undone["sections"]]
        assert edited(client, view, {"edit": "Remove", "entry": "Box kite"}).status_code == 409


@pytest.mark.parametrize("kept", sorted(FOLDER.glob("drafts-*.sqlite")), ids=lambda path: path.stem)
def test_the_drafts_of_each_release_open_with_their_edits(kept, serving, demo_store, tmp_path):
    shutil.copy(kept, tmp_path / "drafts.sqlite")
    pages = json.loads(kept.with_suffix(".json").read_bytes())
    with serving(demo_store) as address, visitor(address) as client:
        assert {draft["id"] for draft in client.get("site").json()["drafts"]} == set(pages)
        for id, (after, before) in pages.items():
            view = client.get(f"drafts/{id}").json()
            undone = client.post(f"drafts/{id}/undo", json={"version": view["version"]}).json()
            assert outline(view["wiki"]["wikitext"]) == outline(after)
            # Whether a short page shows headings that nobody asked for is house style too.
            assert links(undone["wiki"]["wikitext"]) == links(before) != links(after)


def test_a_message_names_a_field_of_the_form_and_not_an_option(serving, demo_store):
    with serving(demo_store) as address, visitor(address) as client:
        order = {"articles": ["list.csv", b64encode(b"title,views\nApple,3\n").decode()], "where": "title"}
        assert '"Only its rows where"' in client.post("drafts", json=order).json()["error"]
    form = files("subdag_neo.web").joinpath("static", "order-form.js").read_text("utf-8")
    assert [label for label in LABELS.values() if f'field("{label}' not in form] == []


def test_a_heading_that_only_partial_matches_have_is_not_in_the_way(serving, demo_store):
    with serving(demo_store) as address, visitor(address) as client:
        view = client.post("drafts", json={"wikitext": PAGE}).json()
        aside = [
            {"edit": "Move", "entry": 13, "heading": "Autos"},
            {"edit": "Take", "entry": 13, "taken": False},
        ]
        view = edited(client, view, *aside).json()
        assert "Autos" not in [section["label"] for section in view["sections"]]
        view = edited(client, view, {"edit": "Rename", "heading": "Music", "label": "Autos"}).json()
        assert "== Autos ==\n* [[Freddie" in view["wiki"]["wikitext"]


@pytest.mark.parametrize("audience", [Audience(), SHARED], ids=["own", "shared"])
def test_other_sites_and_bad_requests_are_refused(serving, demo_store, audience):
    with serving(demo_store, audience=Audience(audience.host)) as address, visitor(address) as client:
        for headers in (
            {"Host": "other.example"},
            {"Host": "localhost.other.example"},
            {"Origin": "https://other.example"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "same-site"},
        ):
            assert client.get("site", headers=headers).status_code == 403, headers
        assert client.post("drafts", content='{"keyword": "Apple"}').status_code == 415
        assert client.get(f"{address}web/..%2Fapp.py").status_code == 404
        for order in (
            [],
            {"keyword": 5},
            {"store": "x"},
            {"articles": ["a"]},
            {},
            {"keyword": "Apple", "k": 0},
        ):
            assert client.post("drafts", json=order).status_code == 400, order
        view = client.post("drafts", json={"wikitext": PAGE}).json()
        for edit in ({"edit": "Move"}, "Move", {"edit": "Remove", "entry": "Nothing"}):
            assert edited(client, view, RENAME, edit).status_code in (400, 404)
        assert client.get(f"drafts/{view['id']}").json() == view


def test_visitors_keep_to_their_own_drafts_and_the_named_wikis(serving, demo_store):
    before = list_results(demo_store)
    with (
        serving(demo_store, audience=Audience("127.0.0.1")) as address,
        visitor(address) as one,
        visitor(address) as other,
        socket.create_server(("127.0.0.1", 0)) as unnamed,
    ):
        view = edited(one, one.post("drafts", json={"wikitext": PAGE}).json(), RENAME).json()
        draft = f"drafts/{view['id']}"
        assert (len(one.get("site").json()["drafts"]), other.get("site").json()["drafts"]) == (1, [])
        for tried in (other.get(draft), other.get(f"{draft}/page.csv"), other.delete(draft)):
            assert tried.status_code == 404
        assert other.post("drafts", json={"wikitext": PAGE}).json()["wiki"]["wikitext"] == PAGE
        assert "Vehicles" in one.get(draft).json()["wiki"]["wikitext"]

        assert one.post(f"{draft}/save").status_code == one.get("result?page=Apple").status_code == 403
        assert (one.get("worklist").status_code, one.post("worklist", json={}).status_code) == (200, 403)
        assert list_results(demo_store) == before
        assert str(demo_store) not in one.get("site").text

        wiki = f"http://127.0.0.1:{unnamed.getsockname()[1]}/api.php"
        assert "does not reach" in one.post("drafts", json={"wiki": wiki, "keyword": "Kite"}).json()["error"]
        assert one.get("suggestions", params={"wiki": wiki, "start": "Ki"}).status_code == 400
        unnamed.setblocking(False)
        with pytest.raises(BlockingIOError):
            unnamed.accept()


def test_visitors_meet_limits(serving, demo_store, monkeypatch):
    packed = ["list.csv.gz", b64encode(gzip.compress(b"Apple\n")).decode()]
    with serving(demo_store, audience=Audience("127.0.0.1")) as address, visitor(address) as client:
        for order in ({"wikitext": "x" * 600_000}, {"wikitext": "* [[A]]\n" * 5_001}, {"articles": packed}):
            assert client.post("drafts", json=order).status_code == 413
        view = client.post("drafts", json={"wikitext": PAGE}).json()
        for edits in ([RENAME | {"label": "x" * 3_000}], [RENAME] * 3_000):
            assert edited(client, view, *edits).status_code == 413
        monkeypatch.setattr(guard, "A_SECOND", 0.01)
        monkeypatch.setattr(guard, "ALLOWANCE", 5)
        assert [client.get("progress/none").status_code for _ in range(8)][3::4] == [200, 429]
        with visitor(address) as other:
            assert other.get("site").status_code == 200


def test_twenty_visitors_at_once_get_their_own_pages(serving, demo_store):
    keywords = ["Apple", "Mercury", "Phoenix", "Java"] * 5

    def visit(number):
        with visitor(address) as client:
            view = client.post("drafts", json={"keyword": keywords[number]}).json()
            return titles(edited(client, view, {"edit": "Add", "title": f"Visitor {number}"}).json())

    with serving(demo_store, audience=Audience("127.0.0.1")) as address, ThreadPoolExecutor(20) as pool:
        seen = list(pool.map(visit, range(20)))
    pages = {keyword: infer(keyword, store=demo_store, save=False).entries for keyword in set(keywords)}
    for number, keyword in enumerate(keywords):
        assert seen[number] == sorted(
            [f"Visitor {number}", *(e.title for e in pages[keyword] if not e.partial)]
        )


def test_the_command_serves_under_a_public_name_until_it_is_ended(demo_store, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = cli("serve", "--store", ":demo", "--port", port, "--no-open")
        assert (refused.code, "Choose another with --port" in refused.err) == (1, True)
    server = commands.start(
        "serve", "--store", ":demo", "--port", port, "--host", SHARED.host, "--url", SHARED.url
    )
    try:
        assert server.stdout.readline() == f"{SHARED.url}\n"
        headers = {"Host": "tool.example", "Origin": SHARED.url}
        answer = httpx.get(f"http://127.0.0.1:{port}/api/site", headers=headers, trust_env=False)
        assert answer.json()["isShared"]
        assert "Secure" in answer.headers["Set-Cookie"]
    finally:
        server.send_signal(signal.SIGTERM)
        server.communicate()
    assert server.returncode == 0
