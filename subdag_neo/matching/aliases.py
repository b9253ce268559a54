"""Names that an article has beside its title and redirects: its initials, and those in its opening."""

import re

from subdag_neo.matching.openings import read_opening
from subdag_neo.matching.words import words

LONGEST_INITIALS = 6
_LONGEST_ALIAS = 4  # words
MINOR_WORDS = frozenset(["of", "the", "and", "for", "in", "on", "to", "at", "a", "de", "s"])
_NO_NAMES = re.compile(
    r"\([^()]*\d{3}[^()]*\)|\w+ ?:|\([A-Z]\w+,? (?=[\"“])|\bIPA\b(?!\))|^In [^,]*,"
)  # dates, "Latin:", "In music,"
_BETWEEN_NAMES = re.compile(
    r"""[(),;/"“”]|\b(?:or|and|also|as|aka|called|short|for|simply|just|often|sometimes|abbreviated|to"""
    r"|formerly|officially|spelled|known|nicknamed|symbol|abbreviation|acronym|[Tt]he|[Aa]n?)(?= |$)"
)
_NAMED_LATER = re.compile(
    r"(?:called|known as|referred to as|nicknamed?|symbol|abbreviat\w+|shortened to|code|for short"
    r"|(?:symbol|abbreviation|code) (?:on|in|for|of) [^.]{1,60}? is)"
    r"(?: (?:is|as|to|just|simply|the|an?))* [\"“']?([^\W\d][\w-]*(?: [\w-]+)??)(?=[\"”'.,;)]| or | and |$)"
)


def initials(name: list[str]) -> list[str]:
    """Those of all the words of a name, and of its main words.

    >>> initials(["house", "of", "lords"]), initials(["kite"])
    (['hol', 'hl'], [])
    """
    letters = "".join([word[0] for word in name])
    spellings = [letters] if 1 < len(letters) <= LONGEST_INITIALS else []
    if not MINOR_WORDS.isdisjoint(name):
        spellings += initials([word for word in name if word not in MINOR_WORDS])
    return spellings


def could_abbreviate(short: str, name: str) -> bool:
    """Whether a name has these letters in this order, and starts with the first.

    >>> could_abbreviate("tb", "tuberculosis"), could_abbreviate("uk", "drunk driving")
    (True, False)
    """
    letters = iter(name)
    return short[:1] == name[:1] and all(letter in letters for letter in short)


def abbreviates_another(short: str, title: str, text: str) -> bool:
    """Whether a text gives it in brackets after the words that it stands for, and the title has none of them.

    >>> abbreviates_another("MP", "Ann Spar", "Ann Spar, a Member of Parliament (MP), is a judge.")
    True
    """
    before, found, _ = text.partition(f" ({short})")
    last = words(before)[-LONGEST_INITIALS:] if found else []
    names = (last[start:] for start in range(len(last)))
    return any(key(short) in initials(name) and set(name).isdisjoint(words(title)) for name in names)


def pieces_of(lead: str) -> list[str]:
    """What stands between brackets, commas, and words such as "or" and "also called"."""
    return [piece for piece in map(str.strip, _BETWEEN_NAMES.split(lead)) if piece]


def names_in_lead(lead: str) -> set[str]:
    """The names that stand before the first sentence's verb, each as a `key`.

    >>> sorted(names_in_lead("A personal computer (P.C.), also called a home computer"))
    ['homecomputer', 'pc', 'personalcomputer']
    """
    pieces = pieces_of(_NO_NAMES.sub(",", lead))
    return {
        key(piece) for piece in pieces if piece.count(" ") < _LONGEST_ALIAS and any(map(str.isalnum, piece))
    }


def names_given_later(text: str) -> set[str]:
    """
    >>> names_given_later("Gold is a metal. Its symbol is Au.")
    {'au'}
    >>> names_given_later("Its symbol on the periodic table (a list of elements) is Sn.")
    {'sn'}
    """
    return set(map(key, _NAMED_LATER.findall(text)))


def names_in(text: str) -> set[str]:
    return names_in_lead(read_opening(text).lead) | names_given_later(text[:500])


def key(name: str) -> str:
    """The same for "P.C." and "PC", or for "Blue Grass" and "bluegrass"."""
    return "".join(words(name))
