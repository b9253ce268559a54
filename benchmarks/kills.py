"""Kill commands, or their server, at random moments, and check what the next command finds.

python benchmarks/kills.py [KILLS] [SEED]
"""

import sys
import tempfile
import traceback
from collections import Counter
from itertools import cycle, islice, product
from pathlib import Path

from subdag_neo.evaluation.report import table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from faults import BLOWS, COMMANDS, trials_in


def main(kills: int = len(BLOWS) * len(COMMANDS), seed: int = 0) -> None:
    tally: dict[str, Counter[str]] = {command: Counter() for command in COMMANDS}
    with tempfile.TemporaryDirectory() as folder, trials_in(Path(folder), seed) as trials:
        for blow, command in islice(cycle(product(BLOWS, COMMANDS)), kills):
            print(f"{blow}: {command}", file=sys.stderr)
            tally[command]["Kills"] += 1
            try:
                tally[command]["Cut short"] += trials.strike(command, blow)
                tally[command]["Whole afterwards"] += 1
            except Exception:
                traceback.print_exc()
    print(table([{"Command": command, **counts} for command, counts in tally.items()]))
    sys.exit(any(counts["Kills"] != counts["Whole afterwards"] for counts in tally.values()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
