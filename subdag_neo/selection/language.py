"""The language of a wiki's page."""

import math
import re
from functools import lru_cache
from itertools import islice

from subdag_loaders.site import Site
from subdag_neo.dag.closure import Closure
from subdag_neo.kinds.outline import KINDS
from subdag_neo.kinds.words import stem
from subdag_neo.selection.settings import ENGLISH_SHARE, LANGUAGE_SAMPLE

ENGLISH = "en"

_FUNCTION_WORDS = ("of", "the", "and", "by", "from", "with")


def site_language(site: Site) -> str:
    language = site.language.lower().partition("-")[0]
    return ENGLISH if language == "simple" else language


def language_of(closure: Closure) -> str:
    """The wiki's own language code. Where that is unknown, "en" if the page reads so, and else ""."""
    if closure.site and (language := site_language(closure.site)):
        return language
    written = (a.wording or a.description or a.text for a in closure.articles)
    texts = [*closure.names[1:LANGUAGE_SAMPLE], *islice(filter(None, written), LANGUAGE_SAMPLE)]
    english = (text for text in texts if not _english().isdisjoint(re.findall(r"\w+", text.lower())))
    enough = math.ceil(ENGLISH_SHARE * len(texts))
    return ENGLISH if len(list(islice(english, enough))) == enough else ""


@lru_cache(maxsize=1)
def _english() -> frozenset[str]:
    """Function words, and the words of the usual headings that other languages are unlikely to share."""
    headings = {word for kind in KINDS for word in re.findall(r"\w+", kind.heading.lower())}
    return frozenset([*_FUNCTION_WORDS, *(word for word in headings if stem(word) != word or len(word) > 4)])
