"""MediaWiki's rules for spelling a title."""

import html
import re
import unicodedata
from urllib.parse import unquote

from subdag_loaders.site import Site

_ENTITY = re.compile(r"&#?\w+;")  # html.unescape alone would also find one in "Cut&copy"
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_SPACES = re.compile(r"[_\s\u180e]+")
_GEORGIAN = range(0x10D0, 0x1100)


def normalise(title: str, site: Site) -> str:
    """The title as the wiki stores it, but with spaces. A namespace prefix is not treated specially.

    >>> normalise(" rock_&amp;_roll#History", Site())
    'Rock & roll'
    >>> normalise("iPod", Site(capitalises=False))
    'iPod'
    """
    title = unicodedata.normalize("NFC", decode_entities(unquote(title)))
    title = _SPACES.sub(" ", _DIRECTION_MARKS.sub("", title)).partition("#")[0].strip()
    return _capital(title[0]) + title[1:] if title and site.capitalises else title


def decode_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _capital(letter: str) -> str:
    """Wikimedia leaves Georgian alone, and letters such as ß whose capital is two letters."""
    capital = letter.upper()
    return letter if len(capital) > 1 or ord(letter) in _GEORGIAN else capital
