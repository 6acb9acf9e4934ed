"""Whether a virus's genes begin like those of a prokaryote or of a eukaryote.

Six signs speak for a prokaryote: ribosome-binding sites, starts that share bases with the stop
before them, genes that would lose much coding sequence without GTG and TTG, long runs of genes on
one strand, short genes, and short gaps. Some phages lack the first, so they are a kind of their
own.
"""

from dataclasses import replace

import numpy as np

from genesuite.finder import starts
from genesuite.finder.assembly import EDGE
from genesuite.finder.training import Parsed, Trainer
from genesuite.finder.windows import count_context, windows_at

PROKARYOTE, EUKARYOTE = HOSTS = "prokaryote", "eukaryote"
# Each row is for a virus of a eukaryote, a phage, and a phage without binding sites. The smallest
# whole genomes are of eukaryotes, so those win where data are few.
PRIOR = np.array([0.75, 0.22, 0.03])
BINDING = np.array([0.15, 0.7, 0.15])  # the share of genes with each sign
COUPLED = np.array([0.04, 0.18, 0.15])
NO_ATG = np.array([0.015, 0.03, 0.05])
SAME_STRAND = np.array([0.78, 0.9, 0.9])
SHORT = np.array([0.13, 0.45, 0.35])
CLOSE = np.array([0.18, 0.52, 0.38])  # of the neighbours on one strand
SHORT_GENE, SHORT_GAP = 450, 20  # bases
PACKED = 0.4  # the share that codes, under which short genes may be chance ORFs and are no sign
MUCH_CODING = 8.0  # coding score that a gene would lose by starting at an ATG


def prokaryote_probability(trainer: Trainer, parsed: Parsed) -> float:
    """From a parse that allowed all start codons."""
    candidates, genes = parsed.candidates, parsed.genes
    ends = candidates.end[genes]
    genes = genes[candidates.kind[genes] < EDGE]
    windows = windows_at(trainer.assembly, candidates.begin[genes])
    leader = starts.leader_of(count_context(windows, np.ones(len(genes))), trainer.shipped.starts)
    odds = starts.binding_site_odds(replace(trainer.shipped.starts, leader=leader), windows)

    coupled = np.isin(candidates.begin[genes] + 1, ends) | np.isin(
        candidates.begin[genes] + 4, ends
    )
    coding, from_atg = parsed.features["coding"].astype(float), candidates.kind == 0
    best_from_atg = np.zeros(len(trainer.assembly.orfs.stop))
    np.maximum.at(best_from_atg, candidates.orf[from_atg], coding[from_atg])
    no_atg = coding[genes] - best_from_atg[candidates.orf[genes]] > MUCH_CODING

    row = candidates.lattice[np.sort(genes)]
    same_strand, short = np.diff(row.reverse) == 0, row.right - row.left < SHORT_GENE
    close = abs(row.left[1:] - row.right[:-1])[same_strand] < SHORT_GAP

    evidence = np.log(PRIOR) + np.log(BINDING * odds[:, None] + 1 - BINDING).sum(axis=0)
    if parsed.coding_share < PACKED:
        short = short[:0]
    signs = coupled, no_atg, same_strand, short, close
    for sign, share in zip(signs, (COUPLED, NO_ATG, SAME_STRAND, SHORT, CLOSE), strict=True):
        evidence += np.log(np.where(sign[:, None], share, 1 - share)).sum(axis=0)
    return float(1 - np.exp(evidence[0] - np.logaddexp.reduce(evidence)))
