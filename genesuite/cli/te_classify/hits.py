"""Reading BLAST and DIAMOND tables as evidence for a class."""

import argparse
import bisect
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from genesuite.errors import InputError, some, warn

if TYPE_CHECKING:
    from genesuite.io.blast import Hit
    from genesuite.io.candidates import Candidate
    from genesuite.methods.te.homology import Match

Matches = dict[str, list["Match"]]
_SUFFIX = re.compile(r"#.*|_g\d+(_frameshift)?$")  # a class, or what `coding` adds to a name


def add_hits(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("evidence: BLAST or DIAMOND tables with your input as query")
    for name, text in (
        ("--hits", "against transposons, named name#Class or as in the model's library"),
        ("--gene-hits", "against host genes or proteins that are free of transposons"),
    ):
        group.add_argument(name, action="extend", nargs="+", default=[], metavar="TABLE", help=text)


def read_matches(
    args: argparse.Namespace, families: Mapping[str, int], sizes: Mapping[str, int]
) -> Matches:
    """By the name in `sizes`, which a table may give with or without its #Class."""
    from genesuite.io.text import label

    found: Matches = defaultdict(list)
    for path in args.hits:
        for name, match in _table(path, families, sizes):
            found[name].append(match)
    for path in args.gene_hits:
        for name, match in _table(path, None, sizes):
            found[name].append(match)
    if not found:
        warn(f"{some([label(path) for path in args.hits + args.gene_hits])}: no usable hit")
    return found


def _table(
    path: str, families: Mapping[str, int] | None, sizes: Mapping[str, int]
) -> Iterator[tuple[str, "Match"]]:
    from functools import cache

    from genesuite.io.blast import parse_hits
    from genesuite.io.text import label, read_lines
    from genesuite.methods.te.examples import GENE
    from genesuite.methods.te.homology import MOST_EVALUE

    source = label(path)
    class_of = cache(lambda subject: GENE if families is None else _class_of(subject, families))
    strangers: dict[str, None] = {}
    nameless: dict[str, None] = {}
    placed = classed = False
    for hit in parse_hits(read_lines(path), source):
        name = hit.query.name if hit.query.name in sizes else hit.query.name.partition("#")[0]
        if name not in sizes:
            strangers[hit.query.name] = None
            continue
        placed = True
        if hit.query.end > sizes[name]:
            raise InputError(
                f"{source}, line {hit.line}: the hit runs past the end of {name}; "
                "search with these very sequences as the query"
            )
        kind = class_of(hit.subject.name)
        if kind is None and "#" not in hit.subject.name:
            nameless[hit.subject.name] = None
            continue
        classed = True
        # A library searched against itself would only confirm its own labels.
        itself = families is not None and _SUFFIX.sub("", hit.subject.name) == name
        if kind is not None and hit.evalue <= MOST_EVALUE and not itself:
            yield name, _match(hit, kind)
    if strangers and not placed:
        raise InputError(
            f"{source}: its queries (such as {next(iter(strangers))}) match no input sequence "
            f"(such as {next(iter(sizes), '')}); search with your input as the query"
        )
    if nameless and not classed:
        raise InputError(
            f"{source}: the class of its subjects (such as {next(iter(nameless))}) is not known; "
            "name them name#Class/Superfamily, or use --gene-hits if they are host genes"
        )
    if strangers:
        warn(f"{source}: skipped queries that the input lacks: {some(list(strangers), 3)}")
    if nameless:
        warn(f"{source}: skipped subjects of no known class: {some(list(nameless), 3)}")


def _class_of(subject: str, families: Mapping[str, int]) -> int | None:
    """From the #Class, or else the model's family of that name, less any suffix for an ORF."""
    from genesuite.io.library import interpret
    from genesuite.methods.te.examples import LABELS

    name, marked, classification = subject.partition("#")
    if marked:
        kind = interpret(classification)[0]
        return LABELS.index(kind) if kind in LABELS else None
    ends = [len(name), *(mark.start() for mark in reversed(list(re.finditer(r"[_|:.]", name))))]
    return next((families[name[:end]] for end in ends if name[:end] in families), None)


def _match(hit: "Hit", label: int) -> "Match":
    from genesuite.methods.te.homology import Match

    query, subject = hit.query, hit.subject
    translated = query.end - query.start > 1.5 * hit.columns
    unit = 3 if translated and subject.end - subject.start <= hit.columns else 1
    strand = query.strand * subject.strand
    first, last = sorted((strand * unit * subject.start, strand * unit * subject.end))
    return Match(
        *(query.start, query.end, label, hit.bits, translated),
        *(subject.name, hit.identity, strand, (first, last)),
    )


def on_candidates(found: Matches, candidates: list["Candidate"]) -> list[list["Match"]]:
    """Hits of the candidate itself, and the share of each hit of the genome that lies in it."""
    placed = {name: sorted(matches) for name, matches in found.items()}
    longest = {name: max(m.end - m.start for m in matches) for name, matches in placed.items()}
    result = []
    for candidate in candidates:
        home, (left, right) = candidate.sequence.name, candidate.span
        own = list(placed.get(candidate.name, [])) if candidate.name != home else []
        matches = placed.get(home, [])
        first = bisect.bisect_left(matches, left - longest.get(home, 0), key=lambda m: m.start)
        for match in matches[first : bisect.bisect_left(matches, right, key=lambda m: m.start)]:
            start, end = candidate.offset(match.start), candidate.offset(match.end)
            share = (end - start) / (match.end - match.start)
            if end - start >= 30 or share == 1:
                own.append(match._replace(start=start, end=end, bits=match.bits * share))
        result.append(own)
    return result
