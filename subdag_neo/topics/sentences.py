"""Splitting a text into sentences."""

import re

_END = re.compile(
    r"""
    (?: (?<!\b[A-Z]) (?<!\bDr|\bMr|\bMs|\bSt|\bNo|\bvs) (?<!\bMrs) \.    # not an initial, nor a title
      | [!?।؟]
    ) ["'”’)\]]* (?= \s+ (?![\sa-z]) )
    | [。！？]
    | \n (?! [ \t]* [a-z] )    # a line that was only wrapped goes on in lower case
    """,
    re.VERBOSE,
)


def sentences_of(text: str) -> list[str]:
    r"""Each sentence, on one line.

    >>> sentences_of("Kites\nDr. Ash flew one, e.g. at\nnoon. It rose!")
    ['Kites', 'Dr. Ash flew one, e.g. at noon.', 'It rose!']
    """
    ends = [found.end() for found in _END.finditer(text)]
    pieces = (text[start:stop] for start, stop in zip([0, *ends], [*ends, len(text)], strict=True))
    return [sentence for piece in pieces if (sentence := " ".join(piece.split()))]
