"""What speaks for or against each start, stop, splice site, intron and whole chain.

No feature names a source. Each is a vote among the gene finders or the belief of the alignment
sources, between 0 and 1, or a property of the sequence. So one set of weights serves any evidence.
"""

import numpy as np

from genesuite.arrays import Floats
from genesuite.genes import evidence as ev
from genesuite.intervals import Cover
from genesuite.methods.evigan.pool import CHAIN, DOMINANT, SIGNALS, Pool
from genesuite.methods.evigan.ratings import LOG_LENGTHS, Ratings, log_lengths

Features = dict[str, Floats]
LEADER = 60  # bases: an ATG this close before a start would be met first by the ribosome
NEAR_START = 40  # bases over which an earlier ATG in frame comes to count half as much
BEFORE_START = 10  # bases in which a protein alignment shows that the gene begins earlier
BEYOND_END = 30  # bases: a protein alignment that goes on so far shows that the gene does too
LONG_INTRON = 1000  # bases; a sample has too few longer ones to tell how common they are
FIRM = 0.7  # the alignments' belief in an intron from which nothing should lie within it
# Units that bring features to a size of about 1, so that one prior suits all weights.
SITE_UNIT = 3  # log odds
LENGTH_UNIT = 2  # log odds
SKIPPED_UNIT = 60  # bases of aligned protein within an intron


def of_elements(pool: Pool, ratings: Ratings) -> dict[str, Features]:
    """By kind of element. Donors and acceptors share their names, and so their weights."""
    found: dict[str, Features] = {}
    for kind in SIGNALS:
        name = "site" if kind in (ev.DONOR, ev.ACCEPTOR) else kind
        own = pool.elements[kind]
        found[kind] = {f"{name}_vote": ratings.votes[kind] @ own.proposed}
        if name != "site":
            found[kind][f"{name}_outside"] = ratings.outside(kind, own.grade)
        if kind in ratings.sites:
            log_odds = ratings.sites[kind].score(pool.strand.bases, pool.sites(kind))
            found[kind][f"{name}_sequence"] = log_odds / SITE_UNIT
    firm = _firm_introns(pool, ratings, found[ev.INTRON]["intron_outside"])
    found[ev.START] |= _of_starts(pool, ratings) | _of_ends(pool, ratings, ev.START, firm)
    found[ev.STOP] |= _of_ends(pool, ratings, ev.STOP, firm)
    found[ev.INTRON] |= _of_introns(pool, ratings, found[ev.INTRON])
    found[CHAIN] |= _of_chains(pool, ratings)
    return found


def _firm_introns(pool: Pool, ratings: Ratings, belief: Floats) -> Cover:
    """Those that the alignments are sure of, and that have no much deeper rival."""
    introns = pool.elements[ev.INTRON]
    firm = (introns.grade[~ratings.finders] >= DOMINANT).any(axis=0) & (belief > FIRM)
    return Cover(introns.left[firm], introns.right[firm])


def _of_starts(pool: Pool, ratings: Ratings) -> Features:
    starts, strand = pool.elements[ev.START], pool.strand
    at = starts.left
    extension = at - strand.open_frames(at, at % 3)[0]
    before = strand.count_atgs(at - LEADER, at)
    passed_over = (pool.support.spanned(at, starts.right) > 0) & (starts.grade == 0)
    aligned = pool.support.coding((at - BEFORE_START).clip(0), at, at % 3, ratings.proteins)
    return {
        "start_denied": ratings.votes[ev.START] @ passed_over,
        "start_inner": (extension > 0) * (1 + np.exp(-extension.clip(0) / NEAR_START)) / 2,
        "start_after_atg": np.minimum(before, 2) / 2,
        "start_in_protein": aligned.max(axis=0, initial=0) / BEFORE_START,
    }


def _of_ends(pool: Pool, ratings: Ratings, kind: str, firm: Cover) -> Features:
    """Signs that a start or stop would split a longer gene."""
    ends, proteins = pool.elements[kind], ratings.proteins
    beyond = ends.left + (BEYOND_END if kind == ev.STOP else -BEYOND_END)
    passed = pool.support.spanned(beyond, beyond + 1, proteins) * (ends.grade[proteins] == 0)
    return {
        f"{kind}_passed_by_protein": passed.any(axis=0).astype(float),
        f"{kind}_in_intron": firm.holds(ends.left).astype(float),
    }


def _of_introns(pool: Pool, ratings: Ratings, voted: Features) -> Features:
    introns, aligned = pool.elements[ev.INTRON], ~ratings.finders
    witnesses = (ratings.share * aligned) @ introns.proposed
    unseen = ~introns.grade[aligned].any(axis=0)
    covered = pool.support.spanned(introns.left, introns.right, aligned).any(axis=0)
    frames = np.arange(3)[:, None, None]
    skipped = pool.support.coding(introns.left, introns.right, frames, ratings.proteins)
    length = np.interp(log_lengths(pool), LOG_LENGTHS, ratings.intron_lengths) / LENGTH_UNIT
    is_long = introns.right - introns.left > LONG_INTRON
    length *= 1 - ratings.forgiveness * is_long * voted["intron_outside"]
    return {
        "intron": np.ones(len(introns.left)),
        "intron_belief": 1 - (1 - voted["intron_vote"]) * (1 - voted["intron_outside"]),
        "intron_seen_twice": (witnesses - 1).clip(0, 1),
        "intron_length": length,
        "intron_length_outside": length * voted["intron_outside"],  # forgives a confirmed one
        "intron_denied": (covered & unseen).astype(float),
        "intron_over_protein": np.tanh(skipped.max(axis=(0, 1), initial=0) / SKIPPED_UNIT) * unseen,
    }


def _of_chains(pool: Pool, ratings: Ratings) -> Features:
    has_chain = pool.chains.proposed
    return {
        "chain_equal_vote": ratings.equal_votes @ has_chain,
        "chain_of_finder": ((ratings.finders * ratings.heard) @ has_chain).clip(max=1),
        "chain_trust": (ratings.trust * ratings.share) @ has_chain,
        # Beside a finder that misses little, a gene needs more to be called.
        "best_trust": ratings.trust.max(axis=-1, keepdims=True) * np.ones(pool.size),
    }
