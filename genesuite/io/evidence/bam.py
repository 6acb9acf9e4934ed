"""The introns of spliced alignments in BAM or SAM, which need no sorting and no index."""

import os
from collections import Counter
from collections.abc import Mapping

from genesuite.errors import InputError
from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Signal, Source
from genesuite.io.text import label

_UNWANTED = 0x4 | 0x100 | 0x200 | 0x400  # unmapped, secondary, failed or duplicate
_SKIP, _ON_GENOME = 3, (0, 2, 3, 7, 8)  # CIGAR operations


def read_bam(path: str, lengths: Mapping[str, int]) -> list[Source]:
    import pysam

    if not os.path.isfile(path) or path == "-":
        raise InputError(f"{label(path)}: BAM and SAM cannot come from a pipe; give the file")
    counts: Counter[tuple[int, int, int]] = Counter()
    verbosity = pysam.set_verbosity(0)
    try:
        with pysam.AlignmentFile(path) as file:
            names = file.references
            for name, length in zip(names, file.lengths, strict=True):
                if lengths.get(name, length) != length:
                    raise InputError(
                        f"{path}: was aligned to a {name} of {length} bases, but the genome's has "
                        f"{lengths[name]}; give the assembly that it was made from"
                    )
            for read in file:
                if read.flag & _UNWANTED:
                    continue
                at = read.reference_start
                for operation, length in read.cigartuples or ():
                    if operation == _SKIP and length:
                        counts[read.reference_id, at, at + length] += 1
                    at += length * (operation in _ON_GENOME)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as BAM or SAM ({error}); give it whole") from None
    finally:
        pysam.set_verbosity(verbosity)
    found = Source("", ev.TRANSCRIPT)
    for (index, start, end), depth in sorted(counts.items()):
        found.signals[names[index]].append(Signal(ev.INTRON, 0, start, end, depth))
    return [found]
