import pytest
from commands import wait_until

from subdag_neo.cli import stages


@pytest.mark.parametrize("on_a_terminal", [False, True])
def test_a_stage_tells_its_likely_time_while_it_does_not_advance(monkeypatch, capsys, on_a_terminal):
    monkeypatch.setattr(stages, "_LINE_SECONDS", 0.01)
    monkeypatch.setattr(stages, "_PACE_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: on_a_terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "120")
    stages._bars.cache_clear()
    with stages.show_stage("Importing", 4_000, "items") as advance:
        advance(3_999)
        wait_until(lambda: "3,999 of 4,000, about 10 seconds left" in capsys.readouterr().err, 30)
    stages._bars.cache_clear()
