"""Build the table of the codes of countries, and of the states of the large English-speaking ones.

    python benchmarks/build_codes.py CLDR_COMMON

The folder is `common` of the Unicode CLDR (Debian's unicode-cldr-core).
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from build_gazetteer import CONTINENTS, below, containment, english_names

from subdag_neo import matching

CREDIT = "Unicode CLDR 41, copyright Unicode, Inc., under the Unicode licence."
FEDERATIONS = ("US", "CA", "AU", "IN")
AMBIGUOUS = ("Georgia", "New York", "Washington")
OFFICIAL = {"FM": ["Federated States of Micronesia"]}  # where the short name is a region's


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cldr", type=Path)
    cldr = parser.parse_args().cldr
    countries = english_names(cldr / "main/en.xml", "territory")
    states = english_names(cldr / "subdivisions/en.xml", "subdivision")
    regions = containment(cldr / "supplemental/supplementalData.xml", "group")
    parts = containment(cldr / "supplemental/subdivisions.xml", "subgroup")
    places = defaultdict(list)  # for each code and place, the titles that its article may have
    for code in sorted({code for region in CONTINENTS for code in below(region, regions)} - regions.keys()):
        places[code].append([name for name in OFFICIAL.get(code, countries[code]) if len(name) > 3])
    for code in (code for country in FEDERATIONS for code in parts[country]):
        if code in states:
            name = states[code][0]
            qualified = [f"{name} (U.S. state)", f"{name} (state)"] if name in AMBIGUOUS else []
            places[code[2:].upper()].append(qualified + states[code])
    lines = ",\n".join(f'"{code}": {json.dumps(places[code], ensure_ascii=False)}' for code in sorted(places))
    text = f'{{"credit": {json.dumps(CREDIT)}, "places": {{\n{lines}\n}}}}\n'
    Path(matching.__file__).with_name("codes.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
