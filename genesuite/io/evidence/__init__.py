"""Evidence files of any format, as named sources on the genome's sequences."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

from genesuite.errors import InputError, some, warn
from genesuite.genes.evidence import PREDICTION, Origin, Source
from genesuite.genes.sequence import Sequence
from genesuite.io.annotations import name_mismatch, pair_names
from genesuite.io.evidence.formats import read_file
from genesuite.io.evidence.naming import as_saved, gene_sets
from genesuite.io.text import label

_EXTENSIONS = re.compile(r"(\.(gff[23]?|gtf|zff|psl|bed|[bs]am|ts?v|tab|txt|dat|gz|bz2|xz))+$")


@dataclass(frozen=True)
class EvidenceFile:
    path: str
    name: str | None = None
    kind: str | None = None
    weight: float = 1.0


def read_evidence(
    files: Iterable[EvidenceFile],
    sequences: list[Sequence],
    saved: Mapping[str, tuple[Origin, ...]] | None = None,
) -> list[Source]:
    """Read every source. A file without evidence gives an empty one, so that reports list it.

    `saved` has the sources of a saved model by name. The genome may then be a part of the one
    that the evidence is for, and exactly the model's sources come back.
    """
    lengths = {sequence.name: len(sequence) for sequence in sequences}
    sources: list[Source] = []
    taken: Counter[str] = Counter()
    for file in files:
        name = file.name or _EXTENSIONS.sub("", PurePath(label(file.path)).name) or "evidence"
        name = name.replace(",", "_")  # commas part the names in a gene's support
        taken[name] += 1
        name += f"_{taken[name]}" * (taken[name] > 1)
        found = [
            replace(s, kind=kind, weight=file.weight, origins=(Origin(name, s.name, kind),))
            for s in read_file(file.path, lengths, file.kind)
            if len(s) and (kind := file.kind or s.kind)
        ]
        if not found:
            warn(f"{label(file.path)}: holds no evidence")
            found = [Source(name, file.kind or PREDICTION, file.weight)]
        elif saved is None:
            found = gene_sets(found, name)
        _place(found, sequences, lengths, label(file.path), is_part=saved is not None)
        sources += found
    return sources if saved is None else as_saved(sources, saved)


def _place(
    sources: list[Source],
    sequences: list[Sequence],
    lengths: Mapping[str, int],
    file: str,
    is_part: bool,
) -> None:
    """Give the sources the genome's sequence names, and drop what lies on other sequences."""
    names = list(dict.fromkeys(name for source in sources for name in source.sequence_names()))
    matches, missing = pair_names(names, sequences)
    if missing and not matches and not is_part:
        raise name_mismatch(missing[0], sequences, file)
    before = sum(map(len, sources))
    for source in sources:
        chains, signals = source.chains, source.signals
        source.chains = {
            n: [c for x in own for c in chains.get(x, ())] for n, own in matches.items()
        }
        source.signals = {
            n: [s for x in own for s in signals.get(x, ())] for n, own in matches.items()
        }
        for name in matches:
            ends = [(c.blocks[-1][1], c.name) for c in source.chains[name]]
            end, what = max(ends + [(s.end, s.kind) for s in source.signals[name]], default=(0, ""))
            if end > lengths[name]:
                raise InputError(
                    f"{file}: {what or 'a hit'} ends at {end}, past the end of {name}, which has "
                    f"{lengths[name]} bases; give the assembly that the evidence was made from"
                )
    if missing and not (is_part and matches):
        warn(
            f"{file}: skipped {before - sum(map(len, sources))} record(s) on {len(missing)} "
            f"sequence(s) that the genome lacks: {some(missing)}"
        )
