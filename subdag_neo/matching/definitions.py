"""What an article's first sentence says that its subject is."""

import re
from typing import NamedTuple

from subdag_neo.matching.aliases import key, pieces_of
from subdag_neo.matching.lexicon import AUXILIARIES, FUNCTION_WORDS, RELATIVES
from subdag_neo.matching.openings import Opening, read_opening
from subdag_neo.matching.phrases import Phrase
from subdag_neo.matching.words import unqualified, words

_SHORTEST, _SHORT, _LONGEST = 4, 15, 30  # words of a definition
_LONGEST_SENTENCE, _LATEST_USE = 40, 6  # words
_ENGLISH_VERBS = ("is", "was", "are", "were")
_ENGLISH_START = re.compile(r"(?:an?|the|one of) ")
_OTHER_START = re.compile(r"(?:eine?|der|die|das|u[nm][aeo]?|l[ae]|el|il|een|en|ett?) ")
_CLAUSE = RELATIVES | AUXILIARIES | {"it", "he", "she", "there", "this", "if", "because", "means", "refers"}
# Left by a template or a table that the text has lost, or a sentence that runs on.
_DAMAGED = re.compile(
    r"[][{}|<>=:()*_…]|''|\"\"|[a-z]{2}\.\S|[a-z]{3}\. | [-,.]| (?:an?|the|of|in|about) (?:of|in|and|from) "
    r"|^an? (?:after|before|of|in|and|from|that|which|who) "
)
_SHORT_FOR = re.compile(r"(?<=[IVX]) of .*|,? (?:Inc|Ltd|Corp|Corporation|F\.C)\.?$")
_OFFICIAL = re.compile(r"^The (?:[A-Z]\S+ ){0,2}(?:Kingdom|Republic|State|Sultanate|City|Town|Village) of ")
_ENDS_IN_ABBREVIATION = re.compile(r"(?:\b[A-Z]\.[A-Z]|\b(?:Inc|Ltd|Co|Jr|Sr|Bros))\.$")


class Definition(NamedTuple):
    verb: str  # "is", "was", "are" or "were"; in another language, its own verb or a dash
    phrase: str


def definition(title: str, text: str) -> Definition | None:
    """The defining phrase, for a primary topic's sentence.

    >>> definition("Kite", "A kite is a toy that flies on a line, which a child holds.")
    Definition(verb='is', phrase='a toy that flies on a line')
    """
    opening = read_opening(text)
    if (phrase := defining_phrase(title, opening)) is None:
        return None
    ends = [phrase.clause_end(), *reversed(list(phrase.early_ends()))]
    ends.sort(key=lambda end: not _SHORTEST <= phrase.n_words(end) <= _SHORT)
    whole = (phrase.up_to(end) for end in ends if phrase.n_words(end) <= _LONGEST)
    said, verb = next(filter(is_sound, whole), None), opening.verb
    if key(opening.subject) == key(unqualified(title)) + "s":  # "Kites are", for the title "Kite"
        verb = {"are": "is", "were": "was"}.get(verb, verb)
    return Definition(verb, said) if said else None


def first_sentence(title: str, text: str) -> str:
    """What stands in for a definition: the whole sentence, if it is short and soon names the article.

    >>> first_sentence("Kite", "The tail of a kite (or glede) is forked. It steers.")
    'The tail of a kite is forked'
    """
    opening = read_opening(text)
    sentence = " ".join(filter(None, [opening.subject, opening.verb, opening.predicate]))
    said, use = sentence.removesuffix("."), use_of(title, sentence)
    is_whole = (
        said != sentence and said[0].isupper() and is_sound(said) and said.count(" ") < _LONGEST_SENTENCE
    )
    return said if is_whole and use and said.count(" ", 0, use.start()) <= _LATEST_USE else ""


def use_of(title: str, sentence: str) -> re.Match[str] | None:
    """Where a sentence first has the title, in the singular or the plural."""
    return re.search(
        rf"(?<![\w-])((?i:{re.escape(title[0])}){re.escape(title[1:])})(e?s)?(?![\w'’-])", sentence
    )


def defining_phrase(title: str, opening: Opening) -> Phrase | None:
    """The noun phrase after the verb, if the article is the sentence's subject."""
    said = opening.predicate
    if not is_about(title, opening):
        return None
    if not said.endswith("."):
        said += " …"  # it was cut off, or leads into a list, so only an earlier end will do
    elif not _ENDS_IN_ABBREVIATION.search(said):
        said = said.rstrip(". ")
    if in_english(opening) or _OTHER_START.match(said) or opening.verb in "—–":
        return Phrase(said) if said else None
    return None


def is_about(title: str, opening: Opening) -> bool:
    name = re.sub(r"\([^()]*\)", "", unqualified(title))
    return bool(opening.predicate) and _is_subject(name, opening.subject)


def in_english(opening: Opening) -> bool:
    return opening.verb in _ENGLISH_VERBS and bool(_ENGLISH_START.match(opening.predicate))


def is_sound(phrase: str) -> bool:
    """Whether nothing shows that a part is missing."""
    last = phrase.rpartition(" ")[2]
    return not (
        _DAMAGED.search(phrase) or last in FUNCTION_WORDS or phrase.count('"') % 2 or last.endswith(",")
    )


def _is_subject(name: str, subject: str) -> bool:
    """
    >>> _is_subject("Ann Kite", "Dame Ann Mary Kite, OBE"), _is_subject("Kite", "The tail of a kite")
    (True, False)
    """
    wanted = [
        word for word in words(name) if word != "the" and not (len(word) == 1 and f"{word.upper()}." in name)
    ]
    if not _CLAUSE.isdisjoint(set(subject.split()) - set(name.lower().split())):
        return False
    subject = (
        re.sub(r"^(?:In|On|For|At|Within|According to) [^,]*,", "", subject)
        if not subject.startswith(name)
        else subject
    )
    is_called_so = "name" in subject and re.search(rf"\bname,? \"?{re.escape(name)}\b", subject)
    if is_called_so or _OFFICIAL.sub("", subject) == _SHORT_FOR.sub("", name):
        return True  # "Henry VI" for "Henry VI of England", or "..., known by his stage name Akon"
    stem = key(name).removeprefix("the").removesuffix("s")
    # "The tail of a kite" is one piece.
    for piece in (
        subject,
        *pieces_of(re.sub(r"(?<=\w)(?<!\bor)(?<!\bas)(?<!called) (?:an?|the) ", " ", subject)),
    ):
        if key(re.sub("^(?:An?|The) ", "", piece)).removeprefix("the").removesuffix("s") == stem:
            return True
    return _is_full_name(wanted or words(name), subject.partition(",")[0])


def _is_full_name(wanted: list[str], name: str) -> bool:
    """A name in capitals that has all the words, or a person's that has the same initial and surname."""
    parts = words(name)
    extra = [word for word in name.split()[1:] if word.islower() and not set(words(word)) <= set(wanted)]
    if any(len(word) > 3 or word in FUNCTION_WORDS for word in extra) or re.search("['’]s ", name):
        return False
    if set(wanted) <= set(parts):
        return len(wanted) > 1 or parts[-1] == wanted[0] or parts[0] == wanted[0]
    return len(wanted) == 2 <= len(parts) and parts[-1] == wanted[1] and parts[0][0] == wanted[0][0]
