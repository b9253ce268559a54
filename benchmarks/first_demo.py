"""Time the first `demo` on a machine that has only fetched Neo4j: no compiled kernels, no class archive.

python benchmarks/first_demo.py

For Linux, where XDG_CACHE_HOME moves the cache.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from timing import COMMAND, run_command, timed

from subdag_neo.store.local.jars import neo4j_jars

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        jars = neo4j_jars()
        shutil.copytree(jars, Path(scratch, "subdag-neo", jars.name))
        os.environ |= {"XDG_CACHE_HOME": scratch, "NUMBA_CACHE_DIR": scratch, "SUBDAG_NEO_HOME": scratch}
        try:
            timing = timed(subprocess.run, [COMMAND, "demo"], check=True, stdout=subprocess.DEVNULL)
        finally:
            run_command("stop", "--store", ":demo")
        print(f"The first demo: {timing.seconds:.1f} s")
