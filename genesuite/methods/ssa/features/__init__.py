"""What speaks for or against each entry and each state. The model weighs these numbers.

Each module names its features in a tuple, and has a kernel that finds them for all entries.
"""

from genesuite.methods.ssa.backbone import Context
from genesuite.methods.ssa.features.codons import codon_features
from genesuite.methods.ssa.features.kinds import kind_features
from genesuite.methods.ssa.features.starts import start_features
from genesuite.methods.ssa.features.states import state_features
from genesuite.methods.ssa.features.surroundings import genome_size, surrounding_features
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.table import FeatureTable

__all__ = ["entry_features", "genome_size", "state_features"]


def entry_features(lattice: Lattice, context: Context) -> FeatureTable:
    """Columns of shape [entry]."""
    ends = lattice.orfs.end[lattice.entries.orf]
    codons = codon_features(lattice.entries, ends, context)
    return FeatureTable(
        kind_features(lattice, context),
        codons,
        surrounding_features(lattice.entries, ends, context, codons),
        start_features(lattice, ends, context),
    )
