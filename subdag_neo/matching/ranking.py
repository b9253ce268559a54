"""From a pool to its matches, the best first."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from subdag_neo.matching.features import Features
from subdag_neo.matching.pool import Holder, Member, Pool
from subdag_neo.matching.ranker import Ranker

# Editors list only some of what they might, so F1 peaks well below a probability of one half.
LIKELY = 0.3
# Most longer names are about the primary topic, or about what an abbreviation stands for: "USB hub".
_LIKELY_BESIDE_TOPIC = 0.4
# A longer list needs a page of its own. Readers seldom look for a person by the given name.
_MOST_HOLDERS: dict[Holder, int] = {"surname": 100, "given name": 25}
_PLAUSIBLE = 0.15  # for a page's first two meanings
_KNOWN_BY_THE_NAME = 0.5
_WORTH_SHOWING = 0.02  # for an article with no name that holds the keyword
_BY_REDIRECT = 0.5  # redirects are many, and editors list them less than titles; no data set has them
_CODE = 0.5  # that editors list a country or a state under its code
_ONE_NAME = 0.75  # of people such as "John the Baptist", editors list this share where there is no name page


@dataclass(frozen=True)
class Match:
    """An article that may belong on the page."""

    title: str
    probability: float = 1.0  # that editors would list it; 1 for a plain meaning
    likely: bool = True  # an entry, as against a partial match
    via: str | None = None  # the redirect or other name that matches, where the title does not
    holder: Holder | None = None  # a person who only has the keyword as this part of their name


class _Scored(NamedTuple):
    probability: float
    name: str


def rank(pool: Pool, ranker: Ranker) -> list[Match]:
    """The likely matches, then the rest. Equally probable ones keep the pool's order."""
    scored = _scored(pool, ranker)
    has_name_page = any(pool.keyword.lists_holders(member.title) for member in pool.members)
    holding = pool.found["holding"]
    holders = _holders_to_list(scored, not has_name_page and holding.total == len(holding.best))
    matches, is_abbreviation = [], pool.keyword.text.isupper()
    for member, (probability, name) in scored.items():
        least = _LIKELY_BESIDE_TOPIC if pool.primary or (is_abbreviation and member.in_title) else LIKELY
        if member.has_one_name and not has_name_page:
            probability = max(probability, _ONE_NAME)
        if member.coded:
            probability = max(probability, _CODE)
        if re.fullmatch(r"The .* \(.*\)", member.title) and pool.keyword.is_variant(member.title):
            probability = max(probability, least)  # "The Apple (film)" is like "Apple (film)"
        if probability >= _WORTH_SHOWING or member.in_title or member.redirects:
            likely = member in holders if member.holder else probability >= least
            matches.append(Match(member.title, probability, likely, _via(member, name), member.holder))
    matches.sort(key=lambda match: (not match.likely, -match.probability))
    return matches if pool.primary else _with_two_meanings(pool, matches)


def _with_two_meanings(pool: Pool, matches: list[Match]) -> list[Match]:
    """Whoever asks for a page knows of two meanings, so the best two need less. "NFL Draft" is none."""
    pages = {member.title for member in pool.members if member.disambiguation}
    unfit = {m.title for m in pool.members if m.holder or (m.in_title and pool.keyword.text.isupper())}
    best = [m for m in matches if m.title not in pages and (m.likely or m.title not in unfit)]
    needed = [match for match in best[:2] if match.probability >= _PLAUSIBLE]
    matches = [replace(match, likely=True) if match in needed else match for match in matches]
    return sorted(matches, key=lambda match: not match.likely)


def _scored(pool: Pool, ranker: Ranker) -> dict[Member, _Scored]:
    """Each member by its best name, in the pool's order."""
    features = Features(pool, ranker.frame_rates, ranker.shares)
    named = [(member, name) for member in pool.members if not member.meaning for name in member.names]
    probabilities = ranker.probabilities([features.of(member, name) for member, name in named]).tolist()
    best = {member: _Scored(1.0, member.meaning) for member in pool.members if member.meaning}
    for (member, name), probability in zip(named, probabilities, strict=True):
        scored = _Scored(round(probability * (1 if name == member.title else _BY_REDIRECT), 4), name)
        best[member] = max(scored, best.get(member, scored))
    return {member: best[member] for member in pool.members if member in best}


def _holders_to_list(scored: dict[Member, _Scored], lists_all: bool) -> set[Member]:
    """A list of some would look wrong. So it has all of them, or else just one who is known by the name."""
    holders = [member for member in scored if member.holder]
    best = max(holders, key=lambda m: (m.profile.views or 0, scored[m].probability), default=None)
    listed = {best} if best and scored[best].probability >= _KNOWN_BY_THE_NAME else set()
    for part, most in _MOST_HOLDERS.items():
        alike = {member for member in holders if member.holder == part}
        if lists_all and len(alike) <= most:
            listed |= alike
    return listed


def _via(member: Member, name: str) -> str | None:
    if member.in_title:
        return None
    if name != member.title:
        return name
    if member.aliased and not member.meaning:
        return member.sense.word if member.sense else member.spelling or member.keyword.text
    if member.coded:
        return member.keyword.text
    return member.sense.word if member.sense and not member.meaning else None
