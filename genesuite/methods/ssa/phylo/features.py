"""What the alignment says for or against each entry. Where nothing changed, all of it is zero."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.hmm.weights import Columns
from genesuite.methods.ssa.candidates import Kind
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.phylo.evidence import CodonEvidence, tempered
from genesuite.methods.ssa.phylo.relatives import STOP
from genesuite.signals.strand import FrameSums

FEW_CHANGES = 10  # are added to those seen and those expected, so that few say little
# Relatives often end a gene a little earlier, so stops in its tail do not count.
BASES_PER_TAIL_CODON, LONGEST_TAIL = 20, 20  # so the last 15% of the ORF, and 20 codons at most


@dataclass(frozen=True, eq=False)
class Measures:
    """By entry, of the gene from there to its stop. All models build their features from these."""

    orf: Ints
    open_until: Ints  # where its tail begins
    say: Floats  # how much it has changed, from 0 to 1
    amino_acids: Floats  # the log likelihood ratio from the changes of its protein
    support: Floats  # and with its stops and frameshifts too
    silent_expected: Floats  # changes that the other genes over it do not notice
    silent: Floats

    @classmethod
    def of(cls, lattice: Lattice, evidence: CodonEvidence) -> Self:
        orfs, orf, start = lattice.orfs, lattice.entries.orf, lattice.entries.position
        last = orfs.end[orf] - 3
        tail = np.minimum((last - orfs.begin[orf]) // BASES_PER_TAIL_CODON, LONGEST_TAIL)
        open_until = np.maximum(start, last - 3 * tail)
        return cls(
            orf=orf,
            open_until=open_until,
            say=evidence.say(start, last),
            amino_acids=evidence.pooled(evidence.amino_acids)(start, last),
            support=evidence.support(start, last, open_until),
            silent_expected=FrameSums(evidence.silent_expected)(start, last),
            silent=FrameSums(evidence.silent)(start, last),
        )

    def best_in_orf(self, values: Floats) -> Floats:
        best = np.full(self.orf.max(initial=0) + 1, -np.inf)
        np.maximum.at(best, self.orf, values)
        return best[self.orf]

    @property
    def silent_lack(self) -> Floats:
        """The log of the silent changes expected over those seen."""
        return np.log((self.silent_expected + FEW_CHANGES) / (self.silent + FEW_CHANGES))


def entry_features(lattice: Lattice, measures: Measures, evidence: CodonEvidence) -> Columns:
    """Columns of shape [entry]."""
    start, kind, relatives = lattice.entries.position, lattice.entries.kind, evidence.relatives
    through, stop_lost = kind == Kind.READTHROUGH, np.zeros(len(start))
    stop_lost[through] = relatives.lacking(STOP, start[through] - 3)
    missing = measures.silent_expected - measures.silent
    return {
        "unknown_start": measures.say * (kind == Kind.UNKNOWN),
        # Many real genes are under weak selection, so a protein that changes freely is no sign.
        "protein_kept": tempered(measures.best_in_orf(measures.amino_acids).clip(0)),
        "synonymous_surely": tempered(measures.silent_lack.clip(0) * missing / 2),
        "best_start": tempered(measures.support - measures.best_in_orf(measures.support)),
        "stop_of_its_own": stop_lost**2,
    }
