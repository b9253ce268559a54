"""Where an English noun phrase may end, so that it stays whole and true.

"A film directed by X" is still a film. "The first film by X" is not the first film, so a phrase that starts
with "the" ends only where its sentence turns to something else.
"""

import re
from collections.abc import Iterator

from subdag_neo.matching.lexicon import (
    ADVERBS,
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    DEPENDENT_NOUNS,
    FUNCTION_WORDS,
    POSTMODIFIERS,
    PREPOSITIONS,
    RELATIVES,
    SETTLEMENTS,
    VAGUE_NOUNS,
    lexicon,
)

_TOKEN = re.compile(r'"[^"]*"|“[^”]*”|[,;](?= )|(?:[^\s,;]|[,;](?! ))+')
_BINDING = {"of", "to", "as", "than", "between", "into", "against", "over"}  # the noun before needs these
_OF_SEVERAL = ("between", "both", "consisting", "either")  # a part of what follows these would mislead
_UNIQUE = re.compile(r"first|second|third|last|only|most|more|same|such|\w{3,}est")


class Phrase:
    """An end is a number of tokens. A quotation is one token, and so is a comma."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = list(_TOKEN.finditer(text))
        self.tokens = [match[0] for match in self._matches]
        self._padded = [*self.tokens, "", "", "", ""]

    def up_to(self, end: int) -> str:
        return self._text[: self._matches[end - 1].end()]

    def after(self, end: int) -> str:
        return self._text[self._matches[end].start() :]

    def n_words(self, end: int) -> int:
        return len(self.up_to(end).split())

    def clause_end(self) -> int:
        """Where all that restricts the noun has been said."""
        return next((end for end in range(2, len(self.tokens)) if self._turns(end)), len(self.tokens))

    def early_ends(self) -> Iterator[int]:
        """Where a phrase that starts with "a" may end before that."""
        if self.tokens[0] not in ("a", "an"):
            return
        for end in range(2, self.clause_end()):
            if self.tokens[end - 1] in RELATIVES or self.tokens[end - 1] in _OF_SEVERAL:
                return
            if self._starts_modifier(end) and not self._name_goes_on(end):
                if not self._is_whole(end):
                    return  # the modifier is needed, and so are its own: "a term for animals that ..."
                yield end

    def _turns(self, at: int) -> bool:
        """Whether ", which ...", "and was ..." or the like starts here."""
        token, following = self._padded[at : at + 2]
        if token == ";" or (token == "," and following in ("which", "who", "it", "he", "she", "they")):
            return True
        if not self._can_end(at):
            return False
        if token == "," and following in CONJUNCTIONS:
            return self._turns(at + 1) or (following == "but" and self._padded[at + 2] in AUXILIARIES)
        if token == "," and following in ARTICLES:  # about the name before, unless it goes on a list
            return not self.tokens[at - 1].islower() and CONJUNCTIONS.isdisjoint(self.tokens[at:])
        if token == ",":
            return following in RELATIVES - {"that"} or self._is_participle(at + 1)
        return token in ("and", "but") and (following in AUXILIARIES or following in ("it", "he", "she"))

    def _can_end(self, end: int) -> bool:
        last = self._padded[end - 1]
        if not last.islower():
            return last not in ("", ",")
        if last in FUNCTION_WORDS or last in ADVERBS or last in POSTMODIFIERS:
            return False
        if self._padded[end - 2] == "," and last not in lexicon().person_nouns:
            return False  # "an author, second (to none)"
        if last == "being" and self._is_participle(end):
            return False
        if self._padded[end] in RELATIVES and not last.endswith(("ed", "ing", "such", "so")):
            return True
        return not lexicon().nouns.isdisjoint([last, last.removesuffix("s")])

    def _starts_modifier(self, at: int) -> bool:
        token, following = self._padded[at : at + 2]
        if not self._can_end(at):
            return False
        if token in ("inside", "outside") and following.islower() and following not in ARTICLES:
            return False  # "a football inside forward"
        if token == ",":
            return following in PREPOSITIONS or following == "that" or self._starts_second_role(at + 1)
        return (
            token in RELATIVES
            or token in PREPOSITIONS - _BINDING
            or self._is_participle(at)
            or self._starts_second_role(at)
        )

    def _starts_second_role(self, at: int) -> bool:
        """As in "a town and the seat of", but not in "Florence and the Machine"."""
        conjunction, article, word = self._padded[at : at + 3]
        return conjunction == "and" and article in (*ARTICLES, "one") and word.islower()

    def _is_participle(self, at: int) -> bool:
        """One that follows its noun: "(a fish) often found in", but not "(a fruit) flavoured drink"."""
        while self._padded[at] in ADVERBS or (self._padded[at].endswith("ly") and not self._can_end(at + 1)):
            at += 1
        word, following = self._padded[at : at + 2]
        if word.rpartition("-")[2] not in POSTMODIFIERS and (
            not word.endswith(("ed", "ing")) or self._can_end(at + 1)
        ):
            return False
        if following in ("and", ","):  # "written and directed by"
            return self._is_participle(at + 2)
        return (
            following in PREPOSITIONS
            or following in ARTICLES
            or following.endswith("ly")
            or word in ("featuring", "starring")
        )

    def _is_whole(self, end: int) -> bool:
        """Whether the last noun group can do without what follows."""
        start = max((i + 1 for i in range(end) if self.tokens[i] in PREPOSITIONS), default=0)
        group = self.tokens[start:end]
        if not group:
            return False
        if any(map(_UNIQUE.fullmatch, filter(lambda word: word not in lexicon().nouns, group))):
            return False
        if not group[-1].islower():
            return start > 0 and not group[-1][0].isdigit()
        if group[0] == "the" and all(map(str.islower, group)):
            return False
        if group[-1] in DEPENDENT_NOUNS:
            return False
        return group[-1] not in VAGUE_NOUNS or bool(set(group) - FUNCTION_WORDS - VAGUE_NOUNS)

    def _name_goes_on(self, at: int) -> bool:
        """Whether this may be the middle of "Alice in Chains". Towns are "in Iowa in the United States"."""
        token, second, third = self._padded[at : at + 3]
        is_place = not SETTLEMENTS.isdisjoint(self.tokens[:at])
        in_name = token in PREPOSITIONS and not self.tokens[at - 1].islower()
        return in_name and not is_place and (third if second == "the" else second)[:1].isupper()
