"""The genetic code of an assembly, and of each contig in a mixture.

A short contig has few stop codons to judge by. So AT-rich contigs are parsed again with TGA read
through, and what that adds to their genes is the evidence. In a mixture, their group supplies the
prior.
"""

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.finder.parameters import Shipped
from genesuite.finder.training import Parsed, Trainer
from genesuite.genes.sequence import Sequence
from genesuite.methods.ecoli import default, usage
from genesuite.signals import recoding

TABLES = np.array([usage.USUAL_TABLE, 4, 15])
USUAL_SHARES = np.array([1, 1e-6, 1e-7])  # low, since the stops of one contig are not independent
AT_RICH = 0.46  # GC content; nearly all organisms that read through TGA lie below it
# Log odds for table 4. In mycoplasmas genes gain a fifth of all bases, and elsewhere a hundredth.
PER_BASE_GAINED, PER_BASE = 0.025, -0.0012
ROUNDS = 30  # of EM


def with_best_code(trainer: Trainer, seed: Parsed, counts: Floats) -> tuple[Trainer, Parsed]:
    """Another genetic code, if the summed `counts` suggest one and a parse under it confirms it."""
    odds, codon = max((float(usage.read_through(counts, c)), c) for c in recoding.TABLES)
    if odds <= 0:
        return trainer, seed
    assembly, size = trainer.assembly, int(trainer.assembly.sizes.sum())
    table = recoding.TABLES[codon]
    other = default.trainer_for(assembly.sequences, table, trainer.shipped, assembly.apart)
    parsed = other.seed()
    confirmed = parsed.coding_score - seed.coding_score > recoding.gain_needed(size)
    if codon == "TGA" and trainer.gc < AT_RICH:
        gained = (parsed.coding_share - seed.coding_share) * size
        confirmed |= PER_BASE_GAINED * gained + PER_BASE * size + np.log(USUAL_SHARES[1]) > 0
    return (other, parsed) if confirmed else (trainer, seed)


def with_second_parse(contigs: list[Sequence], counts: Floats, shipped: Shipped) -> Floats:
    """The counts with their block GAINED, and with the codons of whichever parse is better."""
    rich = np.flatnonzero(usage.gc_content(counts) < AT_RICH)
    if not len(rich):
        return counts
    trainer = default.trainer_for([contigs[n] for n in rich.tolist()], 4, shipped, apart=True)
    second, counts = usage.count_usage(trainer, trainer.seed()), counts.copy()
    sizes = trainer.assembly.sizes
    gained = (second[:, usage.CODING] - counts[rich, usage.CODING]).clip(0, sizes)
    counts[rich, usage.GAINED] = np.column_stack([gained, sizes - gained])
    better = tga_odds(counts[rich]) > 0
    counts[rich[better], usage.IN_GENES] = second[better, usage.IN_GENES]
    return counts


def tga_odds(counts: Floats) -> Floats:
    gained, size = counts[:, usage.GAINED.start], counts[:, usage.GAINED].sum(axis=1)
    by_parse = PER_BASE_GAINED * gained + PER_BASE * size
    return np.where(size > 0, by_parse, usage.read_through(counts, "TGA"))


def recoded_shares(counts: Floats) -> Floats:
    """The prior of each of TABLES among these contigs. Only that of table 4 is learned."""
    odds, share = tga_odds(counts[counts[:, usage.GAINED].any(axis=1)]).clip(-30, 30), 0.5
    for _ in range(ROUNDS):
        posterior = share / (share + (1 - share) * np.exp(-odds))
        share = posterior.sum() / (len(counts) + 1)
    shares: Floats = USUAL_SHARES + np.array([-share, share, 0])
    return shares


def tables_of(counts: Floats, shares: Floats = USUAL_SHARES) -> Ints:
    """For each row of counts, its likeliest genetic code, given the prior `shares` of TABLES."""
    odds = [np.zeros(len(counts)), tga_odds(counts), usage.read_through(counts, "TAG")]
    tables: Ints = TABLES[(np.column_stack(odds) + np.log(shares)).argmax(axis=1)]
    return tables
