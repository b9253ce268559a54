"""English words as openings use them. benchmarks/descriptions.py learns the three large sets."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _set("a an the")
CONJUNCTIONS = _set("and or but")
RELATIVES = _set("that which who whose whom where when")
AUXILIARIES = _set("is was are were has had have can could will would may")
PREPOSITIONS = _set(
    "about above across after against along among around as at before behind below between by during for "
    "from in inside into near of off on outside over since than through throughout to under until with "
    "within without"
)
FUNCTION_WORDS = ARTICLES | CONJUNCTIONS | RELATIVES | AUXILIARIES | PREPOSITIONS
# What follows a noun as "located" does, but does not end in -ed.
POSTMODIFIERS = _set(
    "absent active beginning born broadcast built coming ending endemic famous found grown held known made "
    "native led left notable popular present run set shot shown sold spoken sung worn written"
)
ADVERBS = _set("also best better currently first most much now often sometimes well")
# These say nothing until a clause follows: "a way [to ...]", "a group of people [who ...]".
VAGUE_NOUNS = _set(
    "act action activity adolescent adult amount area concept condition device entity form group idea "
    "individual item kind land list man material means member method number object one part people period "
    "person piece place plan point process rank series situation society state substance system technique "
    "thing things time title tool type way woman words"
)
# Nor do these say enough alone, though they may end a phrase: "an astronomical event".
GENERAL_WORDS = _set(
    "big certain character common company era event general important large little main major measure mid "
    "model organization particular phenomenon program project quantity region rules set sign simple sized "
    "small special structure team tools very"
)
# Not even an adjective helps these: "a Latin word [for ...]".
DEPENDENT_NOUNS = _set(
    "abbreviation acronym authority expert expression figure name phrase specialist term word"
)
SETTLEMENTS = _set("borough city commune county district hamlet municipality town township village")


class Lexicon(NamedTuple):
    nouns: frozenset[str]  # words that can end "a ..."
    common_words: frozenset[str]  # those that start a definition and are no names
    person_nouns: frozenset[str]  # those that define only people: "singer"


@cache
def lexicon() -> Lexicon:
    learned = json.loads(files(__package__).joinpath("lexicon.json").read_bytes())
    return Lexicon(_set(learned["nouns"]), _set(learned["common words"]), _set(learned["person nouns"]))
