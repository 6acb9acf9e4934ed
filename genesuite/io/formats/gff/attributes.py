"""Column 9. gffutils parses it; in bulk evidence, a value of one plain word may be looked up."""

import contextlib
import re
from collections.abc import Callable, Iterator
from functools import cache
from sys import intern
from typing import Any

_FLAGS = {"pseudo", "pseudogene", "partial", "trans_splicing"}  # attributes that need no value
_WORD = r"([\w.:|+-]++)"
_IS_GFF3 = re.compile(r'[; ]*+[^ =;"]++ ?=')
_GTF_ATTRIBUTE = re.compile(r'(?:"[^"]*+"|[^; ]| ++(?=[^; ]))++')

# gffutils would guess a dialect from a row's first attribute, slowly and at times wrongly.
_GFF3 = {
    "fmt": "gff3",
    "field separator": ";",
    "keyval separator": "=",
    "multival separator": ",",
    "quoted GFF2 values": False,
    "repeated keys": False,
    "leading semicolon": False,
    "trailing semicolon": False,
    "semicolon in quotes": False,
}
_GFF3_WITHOUT_ESCAPES = _GFF3 | {"fmt": "verbatim"}  # spares gffutils the search for them
_GTF = _GFF3 | {
    "fmt": "gtf",
    "field separator": "\n",  # put in place of the semicolons that are not quoted
    "keyval separator": " ",
    "repeated keys": True,  # so a comma is text
}


def parse(columns: str, text: str) -> tuple[Any, dict[str, tuple[str, ...]]]:
    """gffutils's record of a row, and its attributes without those that have no value.

    `columns` are the first eight, and `text` is the ninth.
    """
    dialect = _GFF3 if "%" in text else _GFF3_WITHOUT_ESCAPES
    if text and not _IS_GFF3.match(text):
        pairs = "\n".join([pair.lstrip() for pair in _GTF_ATTRIBUTE.findall(text)])
        dialect, text = _GTF, pairs.replace('"', "")
    record = _features().feature_from_line(f"{columns}\t{text}", dialect)
    return record, {
        intern(key.strip()): values
        for key, stated in record.attributes.items()
        if (values := tuple(filter(None, map(str.strip, stated))) or _flag(key))
    }


@contextlib.contextmanager
def in_plain_dicts() -> Iterator[None]:
    """gffutils lets its class for attributes be swapped, and fills a dict twice as fast."""
    features = _features()
    usual, features.dict_class = features.dict_class, dict
    try:
        yield
    finally:
        features.dict_class = usual


@cache
def look_up(key: str) -> Callable[[str], re.Match[str] | None]:
    """Finds the key as a word. If its value is one plain word, that is group 1 or else 2."""
    in_gff3 = rf'(?<![^;]{key})={_WORD}(?:;[^"]*+)?$'
    in_gtf = rf'(?:(?<=^{key})|(?<=; {key})) "{_WORD}"(?:;|$)'
    return re.compile(rf"{key}(?<!\w{key})\b(?:{in_gff3}|{in_gtf})?", re.ASCII).search


def _flag(key: str) -> tuple[str, ...]:
    return ("true",) if key.strip() in _FLAGS else ()


@cache
def _features() -> Any:
    from gffutils import feature

    return feature
