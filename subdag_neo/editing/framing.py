"""What stands around a new page's entries: the primary topic, the introduction and the template."""

import re
from collections import Counter

from subdag_loaders.mediawiki.titles import page_name
from subdag_neo.editing.markup import escaped, link
from subdag_neo.editing.style import entry_description, entry_link
from subdag_neo.matching.definitions import use_of
from subdag_neo.organising.phrases import in_english, phrases
from subdag_neo.result import Entry, Result

_SEVERAL = 3  # places or people, from which the template says that the page lists such
_ONLY_ONE = re.compile(r"(?i)(capital|largest|smallest|first|second|third|fourth|fifth|most)\b")


def listed_entries(result: Result) -> list[Entry]:
    return [entry for entry in result.entries if not entry.partial and entry.title != result.primary]


def primary_sentence(result: Result) -> str:
    """Such as "An '''[[apple]]''' is the fruit of a tree." Empty where the wiki has no primary topic."""
    primary = next((entry for entry in result.entries if entry.title == result.primary), None)
    if primary is None:
        return ""
    site, name = result.site, f"'''{entry_link(primary, result.site)}'''"
    other_name = f" ('''{escaped(primary.via)}''')" if primary.via else ""
    dates = f" ({escaped(primary.dates)})" if primary.dates else ""
    if in_english(site) and (use := use_of(primary.title, result.definition)):
        if use[0] != primary.title:
            linked = link(use[1] if site and site.capitalises else primary.title, site)
            name = f"'''{linked}{use[2] or ''}'''"
        # The full stops keep the spaces beside the name from being trimmed.
        before = escaped(result.definition[: use.start()] + ".")[:-1]
        after = escaped("." + result.definition[use.end() :])[1:]
        return f"{before}{name}{other_name}{dates}{after}."
    description = entry_description(primary, site)
    values = {
        "$1": name + other_name + dates,
        "$2": _with_article(description) if in_english(site) else description,
    }
    sentence = phrases(site)["primary" if description else "primary_undescribed"]
    return re.sub(r"\$[12]", lambda found: values[found[0]], sentence)


def introduction(result: Result) -> str:
    keyword, said = escaped(page_name(result.page)), phrases(result.site)
    if _is_surname_page(result):
        return f"'''{keyword}''' is a surname. Notable people with the surname include:"
    has_primary = any(entry.title == result.primary for entry in result.entries)
    sentence = said["introduction_after_primary" if has_primary else "introduction"]
    return sentence.replace("$1", f"'''{keyword}'''") if keyword else ""


def template(result: Result) -> str:
    """English Wikipedia has its own for pages of people and of places, and parameters for mixed pages."""
    general, entries = phrases(result.site)["template"], listed_entries(result)
    if not (result.site and in_english(result.site)):
        return "{{" + general + "}}"
    if _is_surname_page(result):
        return "{{surname}}"
    kinds = Counter((entry.kind or "").partition(".")[0] for entry in entries if entry.kind != "people.names")
    *given, family = escaped(page_name(result.page)).split() or [""]
    if given and kinds["people"] >= max(0.8 * len(entries), 2):
        return f"{{{{hndis|{family}, {' '.join(given).replace('=', '&#61;')}}}}}"
    are_places = all((entry.kind or "").startswith("places") for entry in result.entries if not entry.partial)
    if are_places and not result.page.isupper():
        return "{{geodis}}"
    holders = Counter(entry.holder for entry in entries)
    counts = {"geo": kinds["places"], "surname": holders["surname"], "given name": holders["given name"]}
    return "{{" + "|".join([general, *(name for name, count in counts.items() if count >= _SEVERAL)]) + "}}"


def _is_surname_page(result: Result) -> bool:
    holders = {entry.holder for entry in listed_entries(result)}
    return holders == {"surname"} and not result.primary and in_english(result.site)


def _with_article(description: str) -> str:
    if not description or re.match(r"(an?|the|one) ", description):
        return description
    if _ONLY_ONE.match(description):
        return f"the {description[0].lower()}{description[1:]}"
    return f"{'an' if re.match(r'(?i)(?!eu|uni|u[.s])[aeiou]', description) else 'a'} {description}"
