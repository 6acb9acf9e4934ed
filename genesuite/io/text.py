"""Between bytes and text. Bytes that are not UTF-8 pass through unchanged."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TextIO

from xopen import xopen

from genesuite.errors import InputError

BLOCK = 1 << 16


def label(path: str) -> str:
    """How messages name an input."""
    return "standard input" if path == "-" else path


def read_lines(path: str) -> list[str]:
    """The lines of a file, compressed or not, without their ends."""
    with _opened(path) as file:
        return file.read().split("\n")


def stream_lines(path: str) -> Iterator[str]:
    """The same one by one, for files that may be too large to hold."""
    with _opened(path) as file:
        for line in file:
            yield line.removesuffix("\n")


def stream_blocks(path: str) -> Iterator[str]:
    """The same in blocks of many lines, which is faster. The last of a block lacks its end."""
    with _opened(path) as file:
        while block := file.read(BLOCK) + file.readline():
            yield block.removesuffix("\n")


@contextlib.contextmanager
def _opened(path: str) -> Iterator[TextIO]:
    try:
        with xopen(path, "rt", encoding="utf-8-sig", errors="surrogateescape", threads=0) as file:
            yield file
    except EOFError:
        raise InputError(
            f"{label(path)}: the gzip or other compressed file is truncated; copy it again"
        ) from None
    except MemoryError:
        raise
    except Exception as error:  # each library that xopen may pick has a class of its own
        cause = getattr(error, "strerror", None) or f"damaged compressed data ({error})"
        raise InputError(f"{label(path)}: cannot be read: {cause}") from None


def first_line(lines: list[str]) -> str:
    return next((line.strip() for line in lines if line.strip()), "")


def to_bytes(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="surrogateescape")
