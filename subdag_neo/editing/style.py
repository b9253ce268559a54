"""An entry's line, as Wikipedia's Manual of Style asks for it."""

import re

from subdag_loaders.common.printing import shortened
from subdag_loaders.site import Site
from subdag_neo.editing.markup import escaped, link
from subdag_neo.kinds.outline import BY_ID
from subdag_neo.matching.words import unqualified, words
from subdag_neo.organising.phrases import in_english, phrases
from subdag_neo.result import Entry

_DESCRIPTION_LENGTH = 120
_LONGEST_SYMBOL = 2  # letters, as in "Fe"
_QUALIFIED = re.compile(r"(?P<name>.+?)(?P<qualifier> \([^()]*\))?")
_WORK = re.compile(
    r"\b(?:(?P<quotes>song|short story|episode)|(?P<italics>album|EP|soundtrack|film|movie|novel"
    r"|book|play|opera|musical|magazine|newspaper|journal|(?:TV|television) series|video game|genus"
    r"|\d{4} ship))\)"
)
_CALLED_A_WORK = re.compile(
    r"\b(?:song|single|story|poem|episode|album|EP|film|movie|novel|book|play|opera|musical|magazine|newspaper"
    r"|journal|series|show|sitcom|program(?:me)?|manga|anime|comic|game)s?\b"
    r"(?! (?:console|system|company|publisher|studio|label|book company))"
)
_SHIP = re.compile(r"(?P<prefix>(?:USS|USNS|HM[A-Z]{0,2}S|RMS|SMS|SS|MS|MV) )(?P<name>[A-Z].*)")
_NOT_A_TITLE = re.compile(r"Lists? of |.* (?:discography|filmography|franchise|series|films?|movies?|songs)$")
_COMMON_NOUN_LAST = re.compile(r" [a-z]{4,}$")  # the name of a work has capitals
_MARKS = {"italics": "''", "quotes": '"'}
_LIFE_DATES = re.compile(r"(.+?) \(((?:born|died) \d{3,4}|\d{3,4}[–-]\d{3,4})\)")
_COMMON_NOUN_FIRST = re.compile(r"(?:An?|The) \w|[A-Z][a-z]+ (?:of|in|by|for|from|that|on|with|used)\b")
_FULL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\bInc)(?<!\bJr)\.$")


def entry_line(entry: Entry, site: Site | None) -> str:
    """
    >>> print(entry_line(Entry("Spar (song)", 0, description="A song by Abba."), Site()))
    * [[Spar (song)|"Spar" (song)]], a song by Abba
    """
    name, description, dates = entry_link(entry, site), entry_description(entry, site), entry.dates
    if dated := _LIFE_DATES.fullmatch(description):
        description, dates = dated[1], dated[2]
    if entry.via and entry.via != unqualified(entry.via):
        # The redirect names a meaning, and may lead to an article that only covers it.
        name, kind = _styled_link(entry.via, None, site), entry.via.removeprefix(unqualified(entry.via))
        if not set(words(kind)) & set(words(f"{entry.title} {description}")):
            description, dates = ("see " if in_english(site) else "→ ") + escaped(entry.title), ""
    elif entry.via and not _shows(entry.title, entry.via):
        is_word = in_english(site) and len(entry.via) > _LONGEST_SYMBOL and not entry.via.isupper()
        name += f" or {escaped(entry.via)}" if is_word else f" ({escaped(entry.via)})"
    line = f"* {name} ({escaped(dates)})" if dates else f"* {name}"
    return line + phrases(site)["separator"] + description if description else line


def entry_link(entry: Entry, site: Site | None) -> str:
    """A link is piped only to show a display name, or to format the name of a work."""
    if entry.name and entry.name != entry.title:
        return link(entry.title, site, escaped(entry.name))
    kind = BY_ID.get(entry.kind or "")
    is_work = not entry.description or _CALLED_A_WORK.search(entry.description)  # and not its console, say
    return _styled_link(entry.title, kind.style if kind and is_work else None, site)


def entry_description(entry: Entry, site: Site | None) -> str:
    """A fragment: no capital of its own, and no full stop."""
    text = _FULL_STOP.sub("", shortened(entry.description, _DESCRIPTION_LENGTH))
    is_common = in_english(site) and not entry.dates and _COMMON_NOUN_FIRST.match(text)  # and no "King of"
    return escaped(text[0].lower() + text[1:] if is_common else text)


def _styled_link(title: str, style: str | None, site: Site | None) -> str:
    """A qualifier says what a work is more surely than its kind does."""
    parts = _QUALIFIED.fullmatch(title)
    if not (parts and site and in_english(site)):
        return link(title, site)
    prefix, name, qualifier = "", parts["name"], parts["qualifier"] or ""
    if ship := _SHIP.fullmatch(name):
        prefix, name = ship["prefix"], ship["name"]
        style = (
            "italics" if prefix not in ("SS ", "MS ", "MV ", "SMS ") or qualifier[2:6].isdigit() else style
        )
    elif not qualifier and _COMMON_NOUN_LAST.search(name):
        style = None
    elif work := _WORK.search(qualifier):
        style = work.lastgroup
    elif _NOT_A_TITLE.match(name) or qualifier[2:].islower():
        style = style if re.search(r"series|franchise|comic|manga|anime|game|show|poem", qualifier) else None
    if not style:
        return link(title, site)
    mark = _MARKS[style]
    if not (prefix or qualifier):
        return f"{mark}{link(title, site)}{mark}"
    return link(
        title, site, f"{prefix}{mark}{escaped(name)}{mark}{' ' * bool(qualifier)}{escaped(qualifier)}"
    )


def _shows(title: str, short: str) -> bool:
    """Whether a reader sees why a title goes by a short name: by its initials, or as a compound.

    >>> _shows("Bank of China", "BC"), _shows("Driveway", "drive"), _shows("Jean Grey", "Phoenix")
    (True, True, False)
    """
    initials, letters = iter(word[0] for word in words(title)), "".join(words(short))
    return all(letter in initials for letter in letters) or (short.islower() and letters in title.lower())
