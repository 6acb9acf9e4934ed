"""The chain of events against a sum over every set of genes, made base by base."""

import itertools

import numpy as np
import pytest

from genesuite.genes.sequence import Sequence
from genesuite.methods.ssa import signals
from genesuite.methods.ssa.candidates import Kind, find_entries, find_orfs
from genesuite.methods.ssa.lattice import lay_out
from genesuite.signals.strand import Strand
from tests.helpers import HIV, STANDARD, random_sequence


def small_lattice(seed):
    """A stop-poor sequence with slippery sites, and eight of its entries."""
    rng = np.random.default_rng(seed)
    letters = random_sequence(seed, 1200 + seed, letters="AACCCCGGGGT").letters
    letters = "TTTAAACCATG".join(letters[i : i + 90] for i in range(0, len(letters), 90))
    strand = Strand(Sequence("s", letters, circular=seed % 2 == 1), 1, STANDARD)
    orfs = find_orfs(strand)
    entries = find_entries(strand, orfs)
    rarity = 1 / np.bincount(entries.kind)[entries.kind]
    chosen = rng.choice(len(entries), 8, replace=False, p=rarity / rarity.sum())
    return lay_out(strand, orfs, entries[np.sort(chosen)], np.zeros(strand.size, dtype=int)), rng


def frames_of(lattice, taken):
    """Each base's set of coding frames, or None if these entries cannot go together."""
    entries, size = lattice.entries, lattice.strand.size
    if len({entries.orf[e] for e in taken}) < len(taken):
        return None
    frames = np.zeros(size, dtype=int)
    for entry in taken:
        for codon in range(entries.position[entry], lattice.orfs.end[entries.orf[entry]], 3):
            for offset in range(3):
                frames[(codon + offset) % size] |= 1 << ((codon + offset) % size - offset) % 3
    for entry in taken:
        at = entries.position[entry] % size
        if entries.kind[entry] == Kind.SLIP and not frames[at] >> (at + 1) % 3 & 1:
            return None
        before = (at - 1) % size
        if entries.kind[entry] == Kind.READTHROUGH and not frames[before] >> (before + 1) % 3 & 1:
            return None
    return frames


@pytest.mark.parametrize("seed", range(30))
def test_posteriors_are_sums_over_all_sets_of_genes(seed):
    lattice, rng = small_lattice(seed)
    entry_scores, per_base = rng.normal(size=8), rng.normal(size=8) / 200
    total, used = 0.0, np.zeros(8)
    for choice in itertools.product([False, True], repeat=8):
        taken = np.flatnonzero(choice)
        if (frames := frames_of(lattice, taken)) is not None:
            weight = np.exp(entry_scores[taken].sum() + per_base[frames].sum())
            total += weight
            used[taken] += weight
    by_step = np.full(len(lattice.bounds) - 1, -np.inf)
    by_step[lattice.entry_step] = entry_scores
    found = lattice.chain.posterior(by_step, np.diff(lattice.bounds)[:, None] * per_base)
    assert found.log_weight == pytest.approx(np.log(total))
    assert found.entries[lattice.entry_step] == pytest.approx(used / total)


def test_those_problems_hold_every_kind_of_entry_and_cross_the_origin():
    lattices = [small_lattice(seed)[0] for seed in range(30)]
    assert {kind for lattice in lattices for kind in lattice.entries.kind} == set(range(len(Kind)))
    assert max(len(lattice.chain.ends) for lattice in lattices) >= 4


def test_the_hiv_slippery_site_has_a_stronger_stem_than_the_others():
    strand = Strand(HIV, 1, STANDARD)
    sites = signals.slippery_sites(strand)
    assert sites[signals.stems_after(strand.bases, sites).argmax()] == 2101
    assert HIV.letters[2095:2102] == "TTTTTTA"


def test_peak_hydropathy_looks_only_within_its_span():
    strand = Strand(Sequence("s", "C" + "GAT" * 30 + "ATT" * 19 + "GAT" * 30), 1, STANDARD)
    spans, table = [(1, 91), (1, 148), (94, 238), (148, 238)], signals.codon_hydropathy(STANDARD)
    peaks = [signals.peak_hydropathy(strand.codons, table, *span) for span in spans]
    assert peaks == pytest.approx([-3.5, 4.5, (18 * 4.5 - 3.5) / 19, -3.5])
