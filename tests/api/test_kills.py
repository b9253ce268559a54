"""A few seeded kills. `benchmarks/kills.py` tries many more."""

import pytest
from faults import trials_in


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    with trials_in(tmp_path_factory.mktemp("kills"), seed=1) as trials:
        yield trials


@pytest.mark.parametrize(
    ("command", "blow"),
    [
        ("infer", "kill -9"),
        ("batch", "Ctrl-C"),
        ("train", "kill -9"),
        ("serve", "kill -9"),
        ("check", "Ctrl-C"),
        ("load", "kill -9 of the server"),
    ],
)
def test_the_next_command_finds_the_old_state_or_the_new(trials, command, blow):
    trials.strike(command, blow)
    assert trials.store.graph().counts["articles"] in (238, 239)
