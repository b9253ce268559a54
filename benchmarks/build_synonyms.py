"""Build the table of the names that a word stands for, from WordNet's nouns.

    python benchmarks/build_synonyms.py WORDNET

The folder has data.noun of WordNet 3.0 (/usr/share/wordnet, of Debian's wordnet-base).
"""

import argparse
from pathlib import Path

from subdag_neo import matching
from subdag_neo.matching.aliases import key

LONGEST_SYMBOL = 3  # letters
MOST_NAMES = 5  # of a common noun's sense; one with more has slang


def names_for(word: str, sense: list[str], senses: dict[str, list[str]]) -> list[str]:
    """A name with several senses may be the title of another one. Only a symbol is worth that risk: "Au"."""
    is_symbol = len(key(word)) <= LONGEST_SYMBOL and not word.islower()
    if word.islower() and len(sense) > MOST_NAMES:
        return []
    names = (name for name in sense if len(key(name)) > len(key(word)) or not is_symbol)
    return [
        name
        for name in names
        if key(name) != key(word)
        and name[0].isalpha()
        and not name.startswith(("genus ", "family ", "atomic number "))
        and (is_symbol or len(senses[name.lower()]) == 1)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wordnet", type=Path)
    wordnet = parser.parse_args().wordnet
    lines = (wordnet / "data.noun").read_text().splitlines()
    licence = [f"# {line.strip().partition(' ')[2]}".strip() for line in lines if line[0] == " "]
    names = {
        row[0]: [name.replace("_", " ") for name in row[4 : 4 + 2 * int(row[3], 16) : 2]]
        for row in (line.split() for line in lines if line[0] != " ")
    }
    index = (line.split() for line in (wordnet / "index.noun").read_text().splitlines() if line[0] != " ")
    senses = {row[0].replace("_", " "): row[-int(row[2]) :] for row in index}
    rows = []
    for plain, numbers in senses.items():
        for rank, number in enumerate(numbers):
            word = next(name for name in names[number] if name.lower() == plain)
            needs_a_page = len(numbers) > 1 or not (word.islower() or " " in word)
            if needs_a_page and (others := names_for(word, names[number], senses)):
                rows.append("|".join([key(word), word, str(rank), *others]))
    text = "\n".join([*licence, *sorted(rows)]) + "\n"
    Path(matching.__file__).with_name("synonyms.txt").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
