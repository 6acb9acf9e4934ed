"""Which rows of a file make one source, and what it is called."""

import itertools
import os
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping
from dataclasses import replace

import numpy as np

from genesuite.arrays import Ints
from genesuite.errors import InputError, some, warn
from genesuite.genes.evidence import PREDICTION, REPEATS, Origin, Source, Structure
from genesuite.intervals import Cover, Part, batches, columns

# The share of the smaller side's genes that must overlap the other's for the two to be rivals.
# Separate runs contest nearly all, and the parts of one run only those at their seams.
CONTESTED = 0.5
_GENES_AT_A_TIME = 200  # or more, on whole sequences; the count stops once it is high enough
_LONGEST_SEQUENCE = 1 << 40  # bases


def free_name(name: str, taken: Container[str]) -> str:
    name = " ".join(name.split()).replace(",", "_")  # commas part the names in a gene's support
    numbered = (f"{name}_{number}" for number in itertools.count(2))
    return next(own for own in itertools.chain([name], numbered) if own not in taken)


def distinct(sources: list[Source]) -> list[Source]:
    named: dict[str, Source] = {}
    for source in sources:
        source.name = free_name(source.name, named)
        named[source.name] = source
    return sources


def gene_sets(found: list[Source], file: str) -> list[Source]:
    """Join the gene finders of one file that complete each other, as in BRAKER's output.

    Those that predict the same genes, as in EVidenceModeler's input, stay apart.
    """
    groups = _grouped(found, lambda a, b: a.kind == b.kind == PREDICTION)
    labels = Counter(group[0].name for group in groups)
    sources = []
    for group in groups:
        own = group[0].name, group[0].kind * (labels[group[0].name] > 1)
        name = ":".join(filter(None, (file, *own))) if len(groups) > 1 else file
        sources.append(_joined(name, group))
    return sources


def whole_runs(found: list[Source]) -> list[Source]:
    """Join what one program wrote into several files, for parts of the genome."""

    def same_program(a: Source, b: Source) -> bool:
        programs = {(origin.label, origin.kind) for origin in a.origins}
        return a.weight == b.weight and any((o.label, o.kind) in programs for o in b.origins)

    return [_joined(_shared_name(group), group) for group in _grouped(found, same_program)]


def _shared_name(group: list[Source]) -> str:
    """`augustus` for `augustus_1` and `augustus_2`."""
    if len(group) == 1:
        return group[0].name
    shared = os.path.commonprefix([source.name for source in group])  # noqa: RUF071
    return shared.rstrip(string.digits + "_-.: ") or group[0].name


def _grouped(found: list[Source], may_join: Callable[[Source, Source], bool]) -> list[list[Source]]:
    groups: list[list[Source]] = []
    for source in found:
        for group in groups:
            if any(may_join(source, other) for other in group) and not _rivals(source, group):
                group.append(source)
                break
        else:
            groups.append([source])
    return groups


def _rivals(source: Source, others: list[Source]) -> bool:
    """Whether two sides speak of the same genes. Alignments do if they share a sequence."""
    if source.kind != PREDICTION:
        reached = set(source.sequence_names())
        return any(not reached.isdisjoint(other.sequence_names()) for other in others)
    fewer, more = sorted(([source], others), key=lambda side: sum(map(len, side)))
    contested, enough = 0, CONTESTED * sum(map(len, fewer))
    names = list(dict.fromkeys(name for own in fewer for name in own.chains))
    sizes = [sum(len(own.chains.get(name, ())) for own in fewer) for name in names]
    for some_names in batches(names, sizes, _GENES_AT_A_TIME):
        contested += _contested(_genes_on(some_names, fewer), _genes_on(some_names, more))
        if contested >= enough:
            return True
    return False


def _genes_on(names: list[str], sources: list[Source]) -> list[tuple[int, Structure]]:
    """Each with the number of its sequence."""
    return [
        (number, chain)
        for source in sources
        for number, name in enumerate(names)
        for chain in source.chains.get(name, ())
    ]


def _contested(ours: list[tuple[int, Structure]], theirs: list[tuple[int, Structure]]) -> int:
    """How many of our genes overlap an exon of theirs, on either strand.

    A gene name on both sides marks transcripts of one gene, unless they are identical.
    """
    named: dict[tuple[int, str], list[tuple[Part, ...]]] = defaultdict(list)
    for sequence, chain in theirs:
        named[sequence, chain.name].append(chain.blocks)
    others = [
        (sequence, chain)
        for sequence, chain in ours
        if not (same := named.get((sequence, chain.name)))
        or chain.blocks in same
        or all(own[-1][1] <= chain.blocks[0][0] or chain.blocks[-1][1] <= own[0][0] for own in same)
    ]
    (owners, exons), (_, their_exons) = _exons(others), _exons(theirs)
    return int(np.count_nonzero(np.bincount(owners, Cover(*their_exons)(*exons))))


def _exons(genes: list[tuple[int, Structure]]) -> tuple[Ints, Ints]:
    """Each exon's gene, and [left or right, exon] with the sequences laid end to end."""
    owners = np.arange(len(genes)).repeat([len(chain.blocks) for _, chain in genes])
    sequences = np.array([sequence for sequence, _ in genes], dtype=np.int64)
    ends = columns([block for _, chain in genes for block in chain.blocks], 2)
    return owners, ends + _LONGEST_SEQUENCE * sequences[owners]


def _joined(name: str, parts: list[Source]) -> Source:
    if len(parts) == 1:
        return replace(parts[0], name=name)
    source = Source(name, parts[0].kind, parts[0].weight, sum((p.origins for p in parts), ()))
    for part in parts:
        for table, own in zip(source.tables, part.tables, strict=True):
            for seqid, records in own.items():
                table[seqid] += records
    return source


def as_saved(found: list[Source], saved: Mapping[str, tuple[Origin, ...]]) -> list[Source]:
    """Group sources as a model knows them. A renamed file is known by its label, if unique."""
    exact = {origin: name for name, origins in saved.items() for origin in origins}
    labels = Counter(origin[1:] for origin in exact)
    loose = {origin[1:]: name for origin, name in exact.items() if labels[origin[1:]] == 1}
    given = {origin for source in found for origin in source.origins}
    loose = {key: name for key, name in loose.items() if not given.intersection(saved[name])}
    groups: dict[str, list[Source]] = {name: [] for name in saved}
    for source in found:
        for origin in source.origins:
            name = exact.get(origin) or loose.pop(origin[1:], None)
            if name is None and origin.kind == REPEATS:
                warn(f"{origin.file}: passed over its repeats, as the model was made without them")
                continue
            if name is None:
                files = some(sorted({known.file for known in exact}), 20)
                raise InputError(
                    f"the model does not know the {origin.kind} source {origin.file}; name it with "
                    f"--source as one of {files}, or train again"
                )
            groups[name].append(source)
    given_names = {source.name for source in found if not source.origins}
    for name, parts in groups.items():
        if not parts and saved[name] and saved[name][0].file not in given_names:
            warn(f"{name}: the model expects this source, and takes its absence for silence")
    return [_joined(n, parts) if parts else Source(n, PREDICTION) for n, parts in groups.items()]
