"""Whether an assembly holds several organisms, and which contigs belong together.

Each group has a profile: the log probability of each column of `usage.count_usage`. EM fits more
groups than there are likely to be organisms, and those that turn out alike are merged.
"""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.methods.ecoli import codes, usage
from genesuite.signals.recoding import TABLES

CODONS_PER_GROUP = 30_000  # on average, at first; about 110 kb, enough to learn start signals from
FEWEST_GROUPS, MOST_GROUPS = 4, 48  # at first
RECODED = 3  # more groups, by GC content, for contigs in which TGA may be read through
HINT = 2.0  # log odds of that
SURE = 15.0  # log odds for or against a genetic code, that make a mixture by themselves
ROUNDS = 15  # of EM
# With their weights, since the codons of one gene are alike, and triplets overlap.
BLOCKS = (usage.IN_GENES, 0.3), (usage.TRIPLETS, 0.05)
PRIOR = 50  # counts in each block by which a profile leans on that of the whole assembly
# Log likelihood per codon that four groups gain over one. Within one genome, islands and plasmids
# gave up to 0.021 as whole replicons and 0.055 as short contigs, and more in under 100 kb.
ONE_GENOME, IF_SHORT = 0.025, 0.04
SHORT_CONTIG = 3000  # codons at which half of IF_SHORT applies
BY_CHANCE = 400  # log likelihood that groups may gain in all, since genes differ
ALIKE = 0.014  # log likelihood per codon that two groups may lose by being merged


@dataclass(frozen=True, eq=False)
class Profiles:
    log_shares: Floats  # [group]: of the contigs
    log_usage: Floats  # [group, column]

    def log_weights(self, counts: Floats) -> Floats:
        """[contig, group]"""
        return counts @ self.log_usage.T + self.log_shares

    def assign(self, counts: Floats) -> Ints:
        """Each contig's group, which depends on no other contig."""
        groups: Ints = self.log_weights(counts).argmax(axis=1)
        return groups


def is_mixture(counts: Floats, same_code: bool) -> bool:
    """Unless `same_code`, genetic codes tell organisms apart too."""
    codons = counts[:, usage.IN_GENES].sum(axis=1)
    if np.count_nonzero(codons) < 2:
        return False
    few = _members(_fitted(counts, _first_groups(counts, FEWEST_GROUPS)).assign(counts)).T @ counts
    gain = _log_likelihood(few).sum() - _log_likelihood(few.sum(axis=0))
    usual = codons @ codons / codons.sum()  # the contig that a codon lies in
    allowed = ONE_GENOME + IF_SHORT * SHORT_CONTIG / (SHORT_CONTIG + usual)
    differ = bool(gain > allowed * codons.sum() + BY_CHANCE)
    return differ or (not same_code and _codes_differ(few, counts))


def find_groups(counts: Floats) -> Profiles:
    codons = counts[:, usage.IN_GENES].sum()
    count = int(np.clip(codons / CODONS_PER_GROUP, FEWEST_GROUPS, MOST_GROUPS))
    groups = _fitted(counts, _first_groups(counts, count)).assign(counts)
    profiles = _profiles(counts, _merged(counts, _members(groups)))
    used = sorted(set(profiles.assign(counts).tolist()))
    return Profiles(profiles.log_shares[used], profiles.log_usage[used])


def _codes_differ(groups: Floats, contigs: Floats) -> bool:
    """Whether some groups or contigs surely read through a stop codon, and others surely stop."""
    rows = np.vstack([groups, contigs])
    odds = [usage.read_through(rows, codon) for codon in TABLES]
    return any(own.max() > SURE and own.min() < -SURE for own in odds)


def _first_groups(counts: Floats, count: int) -> Ints:
    """Equal shares by GC content, and some more for stop codons that may be read through."""
    size = counts[:, usage.TRIPLETS].sum(axis=1) + 1
    order = np.argsort(usage.gc_content(counts), kind="stable")
    groups = np.empty(len(counts), dtype=np.int64)
    groups[order] = (size[order].cumsum() - size[order] / 2) * count // size.sum()
    groups = np.where(codes.tga_odds(counts) > HINT, count + groups * RECODED // count, groups)
    groups[usage.read_through(counts, "TAG") > SURE] = -1
    return groups


def _members(groups: Ints) -> Floats:
    """[contig, group], for the groups that have any."""
    members: Floats = (groups[:, None] == sorted(set(groups.tolist()))).astype(float)
    return members


def _fitted(counts: Floats, groups: Ints) -> Profiles:
    """EM in single precision, which is quicker and exact enough to choose groups by."""
    counts = counts.astype(np.float32)
    members = _members(groups).astype(counts.dtype)
    for _ in range(ROUNDS):
        weights = _profiles(counts, members).log_weights(counts)
        members = np.exp((weights - weights.max(axis=1, keepdims=True)).clip(-30))
        members /= members.sum(axis=1, keepdims=True)
    return _profiles(counts, members)


def _profiles(counts: Floats, members: Floats) -> Profiles:
    totals, sizes = members.T @ counts, members.sum(axis=0) + 1
    log_usage = np.zeros_like(totals)
    for block, weight in BLOCKS:
        whole = totals[:, block].sum(axis=0) + 1
        smoothed = totals[:, block] + PRIOR * whole / whole.sum()
        log_usage[:, block] = weight * np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
    return Profiles(np.log(sizes / sizes.sum()), log_usage)


def _log_likelihood(counts: Floats) -> Floats:
    """Of each row's codons, under its own frequencies."""
    codons = counts[..., usage.IN_GENES] + 1e-9
    total: Floats = (codons * np.log(codons / codons.sum(axis=-1, keepdims=True))).sum(axis=-1)
    return total


def _merged(counts: Floats, members: Floats) -> Floats:
    """Join the most alike groups of one genetic code, while that loses little."""
    totals, left = members.T @ counts, np.ones(members.shape[1], dtype=bool)
    tables = codes.tables_of(totals)

    def losses(group: int) -> Floats:
        """For each codon of the smaller, if this group were joined with each other."""
        own, sizes = _log_likelihood(totals), totals[:, usage.IN_GENES].sum(axis=1) + 1
        lost = own[group] + own - _log_likelihood(totals[group] + totals)
        loss: Floats = (lost - BY_CHANCE / FEWEST_GROUPS) / (2 * np.minimum(sizes[group], sizes))
        loss[(tables != tables[group]) | ~left] = loss[group] = np.inf
        return loss

    loss = np.array([losses(group) for group in range(len(left))])
    while loss.min() <= ALIKE:
        first, second = sorted(divmod(int(loss.argmin()), len(loss)))
        members[:, first] += members[:, second]
        totals[first] += totals[second]
        left[second], tables = False, codes.tables_of(totals)
        loss[first] = loss[:, first] = losses(first)
        loss[second] = loss[:, second] = np.inf
    merged: Floats = members[:, left]
    return merged
