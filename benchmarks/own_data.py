"""Time the commands on a shop of 100,000 items and, if its folder is given, on the Gene Ontology.

python benchmarks/own_data.py [FOLDER that gene_ontology.py wrote]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from shop import write_shop

from subdag_loaders.sources import read_sources

COMMAND = Path(sys.executable).with_name("subdag-neo")


def time_reading(folder: Path, *names: str) -> None:
    start = time.perf_counter()
    read_sources([folder / name for name in names])
    print(f"| reading {' and '.join(names)} | {time.perf_counter() - start:.1f} |")


def time_commands(folder: Path, store: Path, *lines: str) -> None:
    for line in lines:
        start = time.perf_counter()
        subprocess.run(
            [COMMAND, *line.split(), "--store", store], cwd=folder, check=True, capture_output=True
        )
        print(f"| `{line}` | {time.perf_counter() - start:.1f} |")


def main() -> None:
    print("| Step | Seconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        shop, store = Path(scratch, "shop"), Path(scratch, "store")
        write_shop(shop, 100_000)
        time_reading(shop, "shop.xlsx")
        time_reading(shop, "paths.csv")
        time_reading(shop, "categories.csv", "products.csv")
        try:
            time_commands(shop, store, "load shop.xlsx", "infer --all", "infer --all --format csv")
            for genes in map(Path, sys.argv[1:]):
                time_reading(genes, "go-basic.obo", "goa_human.gaf.gz")
                time_commands(
                    genes, store, "load go-basic.obo goa_human.gaf.gz --replace", "infer --articles genes.txt"
                )
        finally:
            subprocess.run([COMMAND, "stop", "--store", store], capture_output=True)


if __name__ == "__main__":
    main()
