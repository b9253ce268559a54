"""What the ranker knows of an article in a pool. Nothing here depends on the unit of views."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping

from subdag_neo.matching.aliases import could_abbreviate
from subdag_neo.matching.lexicon import ARTICLES, FUNCTION_WORDS, PREPOSITIONS, lexicon
from subdag_neo.matching.openings import head_noun
from subdag_neo.matching.patterns import frames, outline, shape
from subdag_neo.matching.pool import Member, Pool
from subdag_neo.matching.words import unqualified, words

USUAL_SHARE = 0.1  # of the matches, that are listed
_SMALL_WIKI = 100_000  # articles; the share of a smaller wiki's titles that hold a word says little
_SAMPLE = 30  # the most viewed members, from which we tell what sort of word the keyword is
_CITING = 100  # the most viewed members, whose texts are searched for the names of the others
_FAR = 2_000  # the position of what is not in a text
_CAPITALISED_BEFORE = re.compile(r"\b(?!The )[A-Z]\w* $")
_NEXT_WORD = re.compile(r" (([a-z]{3,}?)s?)\b")
_SENTENCE_START = re.compile(r"(?:^|\. |\n)(?:The |An? )?$")


def patterns(pool: Pool, member: Member, name: str) -> dict[str, str]:
    """The classes that a match falls into, each of which has a learned share of listed matches."""
    whole, before, after, last = frames(pool.keyword, name)
    name_shape = shape(pool.keyword, name)
    return {
        "frame": whole,
        "word before": before,
        "word after": after,
        "last word": last,
        "shape": name_shape and f"={name_shape}",
        "shape on such a page": f"={name_shape}; {'a' if pool.primary else 'no'} primary topic",
        "noun": f"{outline(name_shape)}: {head_noun(member.opening.predicate)}",
    }


def _is_before_a_noun(text: str, end: int) -> bool:
    """As in "a USB port", which is not about the word alone."""
    following, nouns = _NEXT_WORD.match(text, end), lexicon().nouns
    return following is not None and not nouns.isdisjoint(following.groups())


class Features:
    """`frame_rates` says how often editors' pages have a name with each of `frames`, such as "* river".

    `shares` says how many of the judged matches with each of `patterns` were listed.
    """

    def __init__(self, pool: Pool, frame_rates: Mapping[str, float], shares: Mapping[str, float]) -> None:
        self._pool, self._keyword, self._frame_rates, self._shares = pool, pool.keyword, frame_rates, shares
        text = pool.keyword.text
        self._use = re.compile(rf"{re.escape(text.lower())}s?\b")
        self._capitals = re.compile(r"\.?".join(map(re.escape, pool.keyword.key.upper())) + r"s?\b")
        self._views = sorted(member.profile.views or 0 for member in pool.members)
        meanings = [member for member in pool.members if member.meaning and not member.disambiguation]
        self._views_of_meanings = max((member.profile.views or 0 for member in meanings), default=0)
        self._texts = "\n".join(member.profile.text for member in pool.members[:_CITING])
        surnamed = (member for member in pool.members if member.holder == "surname")
        self._surname_ranks = {member: rank for rank, member in enumerate(surnamed, 1)}
        holding = [member for member in pool.members if member.in_title]
        compounds = [member for member in holding if not (member.holder or member.meaning)]
        self._shapes = {member: shape(pool.keyword, member.title) for member in compounds}
        self._names = {member.title for member in compounds}
        self._shape_counts = Counter(self._shapes.values())
        self._categories = Counter(name for member in compounds for name in member.profile.categories)
        not_holders = sum(not member.holder for member in holding) / max(len(holding), 1)
        sample = holding[:_SAMPLE]
        self._primary_noun = head_noun(pool.primary.opening.predicate) if pool.primary else ""
        self._spelled_out = [
            unqualified(member.title)
            for member in pool.members[:_CITING]
            if member.by_initials and (member.named_in_lead or member.sense)
        ]
        self._of_page: dict[str, float] = {
            "keyword in capitals": text.isupper(),
            "keyword's letters": len(pool.keyword.key),
            "keyword's words": len(pool.keyword.words),
            "page has a primary topic": pool.primary is not None,
            "keyword's senses": len(set(pool.keyword.synonyms.values())),
            "plain meanings": len(meanings),
            "compounds": len(compounds),
            "people in the pool": sum(member.person for member in sample) / (len(sample) + 1),
            "keyword is a common noun": sum(text.lower() in m.profile.text for m in sample)
            / (len(sample) + 1),
        }
        for search in ("holding", "aliases", "initials"):
            found = pool.found[search]
            counted = found.total if found.complete else 3 * found.total  # a guess at the uncounted
            self._of_page[f"{search} found"] = counted * _SMALL_WIKI / max(pool.wiki_size, _SMALL_WIKI)
        self._of_page["holding found"] *= not_holders

    def of(self, member: Member, name: str) -> dict[str, float]:
        """The features of a member that goes by its title, or by one of its redirects."""
        found = patterns(self._pool, member, name)
        learned = {
            f"listed with the {kind}": self._shares.get(pattern, USUAL_SHARE)
            for kind, pattern in found.items()
        }
        for kind in ("frame", "word before", "word after", "last word"):
            learned[f"rate of the {kind}"] = self._frame_rates.get(found[kind], 0.0)
        return (
            self._of_page | learned | self._of_name(name) | self._of_text(member) | self._of_article(member)
        )

    def _of_name(self, name: str) -> dict[str, float]:
        keyword, base = self._keyword, unqualified(name)
        parts, later_words = words(base), base.split()[1:]
        start = keyword.position(parts)
        others = [part for part in parts if part not in keyword.words]
        endings = [len(part) - len(keyword.key) for part in parts if part.startswith(keyword.key)]
        return {
            "in the name": start is not None,
            "is a variant": keyword.is_variant(name),
            "same case": keyword.text in name,
            "comes first": start == 0,
            "comes last": start == len(parts) - len(keyword.words),
            "other words": len(parts) - len(keyword.words),
            "letters added": min([*endings, 9]),
            "words per letter": len(parts) / len(keyword.key) if start is None else 0,
            "words in lower case": sum(word[0].islower() for word in later_words) / max(len(later_words), 1),
            "has a comma": ", " in name,
            "has brackets": name.endswith(")"),
            "has a digit": any(map(str.isdigit, base)),
            "has its letters in order": start is None and could_abbreviate(keyword.key, "".join(parts)),
            "common nouns": sum(map(lexicon().nouns.__contains__, others)) / max(len(others), 1),
        }

    def _of_text(self, member: Member) -> dict[str, float]:
        """An article that is known by the keyword alone uses it alone: "Lincoln was", "the delta"."""
        text = member.profile.text
        if member.in_title:
            text = text.replace(unqualified(member.title), "#")
        lower = text.lower().replace(unqualified(member.title).lower(), "#" * len(unqualified(member.title)))
        uses = [use.span() for use in self._use.finditer(lower) if not lower[: use.start()][-1:].isalnum()]
        uses = [(start, end) for start, end in uses if not _is_before_a_noun(text, end)]
        as_name = [
            start
            for start, end in uses
            if text[start : start + 1].isupper()
            and not _CAPITALISED_BEFORE.search(text, max(start - 20, 0), start)
            and not text[end + 1 : end + 2].isupper()
        ]
        return {
            "length of the text": len(text),
            "named in the lead": member.named_in_lead,
            "named later": member.named_later,
            "named as the subject": [w for w in words(member.opening.subject) if w not in ARTICLES]
            in (self._keyword.words, self._keyword.plural),
            "words before the verb": min(member.opening.subject.count(" "), 12),
            "named so, as another thing": member.named_in_lead
            and head_noun(member.opening.predicate) not in ("", self._primary_noun)
            and FUNCTION_WORDS.isdisjoint(words(member.title) if member.in_title else ()),
            "starts with a": text.startswith(("A ", "An ")),
            "opening has a verb": bool(member.opening.verb),
            "in capitals in the text": bool(self._capitals.search(text)),
            "uses alone": len(uses),
            "uses alone per character": len(uses) / (len(text) + 100),
            "uses as a name": len(as_name),
            "uses as a subject": sum(bool(_SENTENCE_START.search(text, max(i - 7, 0), i)) for i, _ in uses),
            "in it, or of it": sum(
                text[max(i - 7, 0) : i - 1].rpartition(" ")[2] in PREPOSITIONS for i, _ in uses
            ),
            "first use": uses[0][0] if uses else _FAR,
            "defines it": self._keyword.words[-1] in words(member.opening.predicate[:60])[:7],
        }

    def _of_article(self, member: Member) -> dict[str, float]:
        views, most = member.profile.views or 0, self._views[-1]
        name, least = unqualified(member.title), most / 1_000 or 1
        noun, sense = head_noun(member.opening.predicate).removesuffix("s"), member.sense
        return {
            "initials": member.by_initials,
            "is a synonym": sense is not None,
            "is a synonym as it is spelt": sense is not None and sense.word[1:] == self._keyword.text[1:],
            "is a synonym of a name": sense is not None and not sense.word.islower(),
            "synonym's sense": sense.rank if sense else -1,
            "person": member.person,
            "has it as surname": member.holder == "surname",
            "has it as given name": member.holder == "given name",
            "has one name": member.has_one_name,
            "rank among the surnamed": self._surname_ranks.get(member, 0) if most > 0 else 0,
            "named by others": max(self._texts.count(name) - member.profile.text.count(name), 0),
            "has its own category": member.title in member.profile.categories,
            "extends a sibling": any(
                member.title[: gap.start()] in self._names for gap in re.finditer("[ :,]", member.title)
            ),
            "extends a name that it stands for": any(
                other in name and other != name for other in self._spelled_out
            ),
            "holds another's abbreviation": member.in_title and bool(self._spelled_out),
            "says what it is": bool(noun) and "".join(words(name)).removesuffix("s").endswith(noun),
            "siblings by shape": self._shape_counts[self._shapes.get(member, "none")],
            "siblings by category": max(
                map(self._categories.__getitem__, member.profile.categories), default=0
            ),
            "views beside the meanings'": math.log10((views + least) / (self._views_of_meanings + least)),
            "pool has views": most > 0,
            "rank by views": len(self._views) - bisect_left(self._views, views) if most > 0 else 0,
            "share of the most views": math.log10(max(views / most, 1e-4)) if most > 0 else 0,
        }
