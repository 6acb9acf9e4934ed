"""Alignment input, told apart by content, and refused if its rows are not aligned."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from genesuite.arrays import Bools, Ints
from genesuite.errors import InputError, some, warn
from genesuite.genes.alignment import GAP, Alignment
from genesuite.genes.sequence import N, Sequence, encode, word_codes
from genesuite.intervals import runs
from genesuite.io.formats.alignment_formats import parse_rows
from genesuite.io.formats.letters import clean_letters, without_layout
from genesuite.io.formats.topology import is_circular
from genesuite.io.sequences import checked
from genesuite.io.text import label, stream_text
from genesuite.signals.anchors import IndexedBases
from genesuite.signals.origins import is_displaced

_GAPS = str.maketrans(dict.fromkeys(".~!", "-"))  # MACSE pads a frameshift with !
_ADVICE = "align them first, with MAFFT for example"
MOST_CHARACTERS = 160_000_000  # 5,000 coronaviruses
WHOLE = 0.9  # of the longest row's bases; a row that reaches less far is partial

# For telling rows that are aligned from rows that only have one length.
WORD = 13  # bases; so many are rarely shared by chance
NEIGHBOURS = 3  # earlier rows with which each row is compared
SHIFTED_WORDS = 40  # shared at one shift; chance and repeats give fewer
WINDOW = 100  # columns over which identity is measured
UNLIKE_WINDOW = 0.42  # identity that a window of unrelated bases stays below
UNLIKE_WINDOWS = 2  # in a row, at least, to make a stretch
UNLIKE_PART = 20  # and the stretch is one part in so many of the rows, at least
FEWEST_COMPARED = 200  # columns, for the identity of two whole rows to mean something
UNRELATED = 0.35  # identity that whole unrelated rows stay below


def read_alignment(
    path: str, circular: bool = False, check_length: Callable[[str, int], None] | None = None
) -> Alignment:
    """Read FASTA, Clustal, PHYLIP, Stockholm or NEXUS.

    `circular` marks every whole row as circular. `check_length` may refuse a row, given its id
    and its bases, before any slow work.
    """
    source = label(path)
    parsed = parse_rows(_limited_text(path), source)
    texts = _without_match_marks([without_layout(text).upper() for _, text in parsed])
    headers = [header for header, _ in parsed]
    del parsed
    texts = [text.translate(_GAPS) for text in texts]
    if stand_for_gaps := _question_marks_are_gaps(texts):
        warn(
            f"{source}: has no gap characters, and its rows share runs of ?, so these were taken "
            "for gaps; if they are unknown bases, write N"
        )
    texts = [text.replace("?", "-" if stand_for_gaps else "N") for text in texts]
    for header, text in zip(headers, texts, strict=True):
        if check_length:
            check_length(header.split()[0], len(text) - text.count("-"))
    sequences = [_checked_letters(*row, source) for row in zip(headers, texts, strict=True)]
    kept = {sequence.name for sequence in checked(sequences, source)}
    rows = {
        sequence.name: text.replace("X", "N")
        for sequence, text in zip(sequences, texts, strict=True)
        if sequence.name in kept
    }
    circles = {sequence.name for sequence in sequences if sequence.circular}
    del sequences, texts  # the alignment's own sequences take their place in memory
    has_gaps = any("-" in text.strip("-") for text in rows.values())
    usual = Counter(map(len, rows.values())).most_common(1)[0][0]
    for name, text in rows.items():
        if len(text) != usual:
            cure = f"the sequences are not aligned; {_ADVICE}"
            if has_gaps:
                cure = f"if the file is not cut off, the rows are not aligned, so {_ADVICE}"
            raise InputError(
                f"{source}: row {name} has {len(text)} columns, but others have {usual}; {cure}"
            )
    if circular:
        circles |= _whole(rows)
        if partial := [name for name in rows if name not in circles]:
            warn(
                f"{source}: {some(partial, 3)}: partial, so read as linear despite --circular; "
                "put circular=true in the header of any that is a whole circle"
            )
    alignment = Alignment.of(rows, circles)
    if not has_gaps and (pair := _unaligned_pair(alignment)):
        raise InputError(
            f"{source}: rows {pair[0]} and {pair[1]} have one length but are not aligned; {_ADVICE}"
        )
    return alignment


def _limited_text(path: str) -> Iterator[str]:
    size = 0
    for chunk in stream_text(path):
        if (size := size + len(chunk)) > MOST_CHARACTERS:
            raise InputError(
                f"{label(path)}: over {MOST_CHARACTERS:,} characters; keep a few hundred diverse "
                "rows of a virus, or for a eukaryote use evigan-combine"
            )
        yield chunk


def _whole(rows: dict[str, str]) -> set[str]:
    """The rows that are about as long as the longest, or reach about as far.

    To join the ends of another would make up a gene across them. Reach says nothing of a row on
    the other strand or over the origin, since an aligner scatters that along the others.
    """
    sizes = {name: len(text) - text.count("-") for name, text in rows.items()}
    longest, whole = max(sizes, key=sizes.__getitem__), set()
    template = IndexedBases(encode(rows[longest].replace("-", "")))
    for name, text in rows.items():
        spanned = rows[longest][len(text) - len(text.lstrip("-")) : len(text.rstrip("-"))]
        reaches = len(spanned) - spanned.count("-") >= WHOLE * sizes[longest]
        if sizes[name] >= WHOLE * sizes[longest] or (
            reaches and not is_displaced(encode(text.replace("-", "")), template)
        ):
            whole.add(name)
    return whole


def _checked_letters(header: str, text: str, source: str) -> Sequence:
    [name, *_] = header.split()
    letters = clean_letters(text.replace("-", ""), f"{source}: row {name}")
    return Sequence(name, letters, is_circular(header))


def _question_marks_are_gaps(texts: list[str]) -> bool:
    """A ? is an unknown base, unless a file has no other gap mark and uses it as one.

    An indel is inherited, so most rows then have runs that begin and end in the same columns as
    those of some other rows. Unknown bases are scattered.
    """
    if (
        any("-" in text for text in texts)
        or sum("?" in t.strip("?") for t in texts) <= len(texts) / 2
    ):
        return False
    rows_by_run = Counter(run.span() for text in texts for run in re.finditer(r"\?+", text))
    shared = sum(rows for rows in rows_by_run.values() if 1 < rows < len(texts))
    return shared > rows_by_run.total() / 2


def _without_match_marks(texts: list[str]) -> list[str]:
    """Alignment editors can write a dot for each base that equals the first row's."""
    first, *others = texts
    if "." in first or not any("." in text for text in others):
        return texts
    if any(len(text) != len(first) for text in others):
        return texts
    if any(a == b and a in "ACGTU" for text in others for a, b in zip(first, text, strict=True)):
        return texts
    return ["".join(a if b == "." else b for a, b in zip(first, t, strict=True)) for t in texts]


def _unaligned_pair(alignment: Alignment) -> tuple[str, str] | None:
    """Rows without inner gaps may only have been padded or trimmed to one length.

    Then the words that two rows share lie in different columns, or no two rows are alike at all.
    """
    words = [_single_words(alignment, row) for row in range(len(alignment))]
    identities = []
    for row in range(1, len(alignment)):
        for other in range(max(0, row - NEIGHBOURS), row):
            _, here, there = np.intersect1d(
                words[row][0], words[other][0], assume_unique=True, return_indices=True
            )
            shift = words[row][1][here] - words[other][1][there]
            # Chance and repeats give scattered shifts; a missing gap shifts a long stretch alike.
            commonest = np.unique(shift[shift != 0], return_counts=True)[1].max(initial=0)
            both = (alignment.cells[[row, other]] < N).all(axis=0)
            same = alignment.cells[row] == alignment.cells[other]
            if commonest >= SHIFTED_WORDS and _unlike_stretch(same[both]):
                return alignment.names[other], alignment.names[row]
            if both.sum() >= FEWEST_COMPARED:
                identities.append((same[both].mean(), alignment.names[other], alignment.names[row]))
    return max(identities)[1:] if identities and max(identities)[0] < UNRELATED else None


def _unlike_stretch(same: Bools) -> bool:
    """Whether a long stretch of two rows is no more alike than chance makes it."""
    windows = same[: len(same) // WINDOW * WINDOW].reshape(-1, WINDOW).mean(axis=1)
    starts, ends = runs(windows < UNLIKE_WINDOW)
    return bool((ends - starts).max(initial=0) >= max(UNLIKE_WINDOWS, len(windows) / UNLIKE_PART))


def _single_words(alignment: Alignment, row: int) -> tuple[Ints, Ints]:
    """The words that a row holds once, and their columns."""
    cells = alignment.cells[row]
    codes = word_codes(np.where(cells == GAP, N, cells).astype(np.uint8), WORD)
    word, column, count = np.unique(codes, return_index=True, return_counts=True)
    return word[count == 1].astype(np.int64), column[count == 1]
