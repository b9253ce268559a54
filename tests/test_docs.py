"""The manual is true to the product."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from command_reference import reference

import subdag_neo as sn

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_reference_is_current():
    assert (ROOT / "docs" / "commands.md").read_text("utf-8") == reference(), (
        "run tests/support/command_reference.py"
    )


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_and_options_exist(page):
    text = page.read_text("utf-8")
    assert [
        link for link in re.findall(r"\]\((?!http)([^)]+)", text) if not leads_somewhere(link, page)
    ] == []
    typed = " ".join(re.findall(r"subdag-neo [a-z][^`\n|#]*", text))
    assert set(re.findall(r"(?<= )--[a-z-]+", typed)) <= {"--help", *re.findall(r"--[a-z-]+", reference())}
    assert page.parent == ROOT or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")


@pytest.mark.parametrize("name", ["editing.md", "checking.md", "formats.md", "methods.md"])
def test_the_demo_gives_the_outputs_that_are_shown(name, cli, demo_store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / name).read_text("utf-8")
    for file, content in re.findall(r"`(\w+\.txt)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
        Path(file).write_text(content, "utf-8")
    examples = re.findall(r"```sh\nsubdag-neo (.*)\n```\n\n```\w+\n([^`]*)```", text)
    assert examples
    for command, shown in examples:
        printed = cli(*shlex.split(command.replace("--live en", "--store :demo"))).out
        printed, shown = (re.sub(r"(?<=\.\d{6})\d+|\r", "", output) for output in (printed, shown))
        assert printed[: len(shown)] == shown  # to six decimals, since the last ones depend on the machine


def test_the_python_page(demo_store, tmp_path, monkeypatch):
    for extra in ("networkx", "pandas", "py2neo"):
        pytest.importorskip(extra)
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / "python.md").read_text("utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, tried > 10) == (0, True)


def test_the_own_neo4j_page(cli, scratch_store, tmp_path, monkeypatch):
    (tmp_path / "sales.csv").write_text("Product,Category,Revenue\nKite,Toys,5\nLead,Pets,3\n")
    monkeypatch.chdir(tmp_path)
    opening = (ROOT / "docs" / "own-neo4j.md").read_text("utf-8").partition("\n## ")[0]
    commands = re.findall(r"^subdag-neo ([^#\n]*)", opening, re.MULTILINE)
    assert [cli(*command.split()).code for command in commands] == [0] * 3


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [
        name for name in sn.__all__ if not (getattr(sn, name) and re.search(rf"\b{name}\b", manual))
    ] == []


def test_help_imports_nothing_heavy():
    script = "import sys, subdag_neo.cli; print({'numpy', 'neo4j', 'polars'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_help_shows_no_value_for_a_flag(cli):
    for command in ([], ["infer"], ["results"], ["results", "show"]):
        assert "bool" not in cli(*command, "--help").out
