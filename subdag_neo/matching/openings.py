"""The parts of an article's first sentence: "Mars (Ares)", "is", "a small planet"."""

import re
from typing import NamedTuple

from subdag_loaders.common.sentences import sentences_of
from subdag_neo.matching.lexicon import ADVERBS, CONJUNCTIONS, FUNCTION_WORDS, POSTMODIFIERS

_READ = 700  # characters; a first sentence with long brackets still fits
_BRACKETS = re.compile(r"\s*(?:\((?:[^()]|\([^()]*\))*\)|\[[^][]*\]|（[^（）]*）)")
_SPACES = re.compile(r"[^\S\n]{2,}")
_COPULA = re.compile(
    r",? (is|was|are|were|ist|war|sind|waren|est|était|es|fue|è|é|foi|är|var|er|[—–](?= [^\W\d])) "
)
_WORD = re.compile(r"[\w-]+")
_PHRASE_ENDS = FUNCTION_WORDS - CONJUNCTIONS


class Opening(NamedTuple):
    """Only `lead` keeps its brackets. Without a verb, the whole first sentence is the subject."""

    lead: str  # all that comes before the verb
    subject: str
    verb: str
    predicate: str
    second_sentence: str


def read_opening(text: str) -> Opening:
    """
    >>> read_opening("Mars (or Ares; it is red) is a planet (a small one). It has moons. Two.")
    Opening(lead='Mars (or Ares; it is red)', subject='Mars', verb='is', predicate='a planet.', \
second_sentence='It has moons.')
    """
    text = _SPACES.sub(" ", text[:_READ]).strip()
    # Brackets are blanked, not cut, so that a position in the sentence is one in the text too.
    blanked = _BRACKETS.sub(lambda brackets: "\0" * len(brackets[0]), text)
    sentences = sentences_of(blanked)
    first, second = next(sentences, ""), next(sentences, "")
    verb = _COPULA.search(first)
    end = verb.start() if verb else len(first)
    subject, predicate = first[:end], first[verb.end() :] if verb else ""
    return Opening(
        text[:end], _unblanked(subject), verb[1] if verb else "", _unblanked(predicate), _unblanked(second)
    )


def head_noun(predicate: str) -> str:
    """
    >>> head_noun("a large airline based in Iowa."), head_noun("an actor and singer.")
    ('airline', 'singer')
    """
    head = ""
    for word in _WORD.findall(predicate[:80].lower())[1:]:
        if word in _PHRASE_ENDS:
            break
        if not (word.endswith("ed") or word in POSTMODIFIERS or word in ADVERBS or word in CONJUNCTIONS):
            head = word
    return head


def _unblanked(text: str) -> str:
    return text.replace("\0", "").strip()
