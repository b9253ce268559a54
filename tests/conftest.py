from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data sets."""
    if not SHARED.is_dir():
        pytest.skip("the real data sets in ../shared/data are absent")
    return SHARED
