"""A keyword, and the ways in which a name can match it."""

import re
from functools import cached_property

from subdag_neo.matching.aliases import LONGEST_INITIALS, key
from subdag_neo.matching.codes import places_coded
from subdag_neo.matching.synonyms import synonyms
from subdag_neo.matching.terms import alias_phrase, initials_phrase
from subdag_neo.matching.words import containing_phrases, index_terms, meaning_phrases, unqualified, words

_SHORTEST_STEM = 4  # letters; too many words start with fewer
_NAME_LIST = re.compile(
    r"\((?:surname|(?:given |family |first )?name|(?:Familien|Vor)?name|nom de famille|prénom|apellido|nombre"
    r"|cognome|nome|фамилия|имя)\)$|^List of people (?:named|with (?:the )?(?:surname|given name)) ",
    re.IGNORECASE,
)


class Keyword:
    def __init__(self, text: str, english: bool = True) -> None:
        self.text, self.words, self.key = text, words(text), key(text)
        self.plural = self.words
        if english and text[-1].islower():
            ending = "es" if text.endswith(("s", "x", "z", "ch", "sh")) else "s"
            self.plural = words(re.sub("(?<=[^aeiou])y$", "ie", text) + ending)
        self._stem = self.words[-1][:-1] if any(map(str.isalnum, text)) else ""  # its plural has that too
        self.variants = [self.plural, ["the", *self.words], ["the", *self.plural]] if english else []
        self.places = places_coded(text) if english else []
        self.synonyms = synonyms(self.key) if english else {}

    @cached_property
    def in_any_case(self) -> re.Pattern[str]:
        return re.compile(rf"\b{re.escape(self.text)}\b", re.IGNORECASE)

    @cached_property
    def in_quotes(self) -> re.Pattern[str]:
        return re.compile(rf'(?:called|known as) [^.]{{0,50}}?["“](?i:{re.escape(self.text)})[,.]?["”]')

    def searches(self) -> dict[str, list[str]]:
        """The phrases that find its pool. Each search has a limit of its own, so none crowds another out."""
        variants = [f"^ {' '.join(form)} $" for form in self.variants]
        one_word = len(self.words) == 1
        return {
            "meanings": list(dict.fromkeys(meaning_phrases(self.text) + variants)),
            "holding": list(dict.fromkeys([*containing_phrases(self.text), " ".join(self.plural)])),
            "epithets": [f"^ {' '.join(self.words)} {word}" for word in ("of", "the")],
            "aliases": [alias_phrase(self.text)],
            "initials": [initials_phrase(self.text)]
            if one_word and len(self.key) <= LONGEST_INITIALS
            else [],
            "compounds": [f"{self.key}*"] if one_word and len(self.key) >= _SHORTEST_STEM else [],
            "codes": [index_terms([title]) for titles in self.places for title in titles],
            "synonyms": [index_terms([title]) for title in self.synonyms],
        }

    def position(self, name: list[str]) -> int | None:
        """Where it or its plural stands among the words of a name."""
        size = len(self.words)
        places = (i for i in range(len(name) - size + 1) if name[i : i + size] in (self.words, self.plural))
        return next(places, None)

    def is_in(self, name: str) -> bool:
        if self._stem not in name.lower() and name.isascii():  # an article may have thousands of redirects
            return False
        parts = words(name)
        return (self.words[-1] in parts or self.plural[-1] in parts) and self.position(parts) is not None

    def is_meaning(self, name: str) -> bool:
        """
        >>> list(map(Keyword("Paris").is_meaning, ["Paris (film)", "Paris, Texas", "Paris, je t'aime"]))
        [True, True, False]
        """
        base = unqualified(name)
        if key(base) != self.key:
            return words(name) == self.words
        qualifier = name[len(base) :].partition(" (")[0].split()
        return not qualifier or not (qualifier[-1][0].islower() or qualifier[-1].isdigit())

    def is_variant(self, name: str) -> bool:
        """Whether the name is "The X" or "Xs", with a qualifier or without."""
        return words(unqualified(name)) in self.variants

    def lists_holders(self, title: str) -> bool:
        """
        >>> list(map(Keyword("Ash").lists_holders, ["Ash (surname)", "List of people named Ash", "Ash"]))
        [True, True, False]
        """
        return words(_NAME_LIST.sub("", title)) == self.words != words(title)
