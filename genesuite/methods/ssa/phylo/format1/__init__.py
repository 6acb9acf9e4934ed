"""What only the saved models of format 1 need, to give the calls that they always gave."""

from genesuite.methods.ssa.phylo.format1.features import entry_features
from genesuite.methods.ssa.phylo.format1.introns import spliced
from genesuite.methods.ssa.phylo.format1.readthrough import read_through_joined

__all__ = ["entry_features", "read_through_joined", "spliced"]
