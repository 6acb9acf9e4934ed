"""What the alignment says about a proposed shift, intron or indel: whether the relatives keep
its sites, and whether it codes on both sides. Where nothing changed, all of it is zero.
"""

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.hmm.weights import Columns
from genesuite.intervals import spread
from genesuite.methods.ssa.phylo.evidence import CodonEvidence, tempered
from genesuite.methods.ssa.phylo.relatives import ACCEPTOR, DONOR, NEAR_STOP, START, Relatives
from genesuite.methods.ssa.products.proposals import INDEL, INTRON, Proposals
from genesuite.methods.ssa.strand_calls import StrandCalls

HOPELESS = -13.0  # log odds from one sequence that no alignment makes up for
TYPICAL_ODDS, ODDS_SPREAD = -6.0, 3.0  # the same for a real intron; they only set zero and scale
JUDGED = 150  # bases beside a join; further on, relatives often stop
TYPICAL_SITE, SITE_SPREAD = 3.0, 3.0  # bits, of a site's mean over the relatives
# An acceptor competes for a donor if it is strong, and hardly weaker than the one proposed.
STRONG_SITE, HARDLY_WEAKER = 0.7, 0.5  # in units of SITE_SPREAD
SITES_APART = 30  # bases; closer sites are variants of one
SHIFT_SIGNAL = 7  # bases before a shift


def product_features(proposals: Proposals, alone: Floats, evidence: CodonEvidence) -> Columns:
    """Columns of shape [proposal]. `alone` holds their log odds from the row by itself."""
    kept = np.flatnonzero(alone > HOPELESS)
    places = (x[kept] for x in (proposals.start, proposals.leave, proposals.resume, proposals.end))
    if proposals.kind == INTRON:
        features = _intron(proposals.calls, alone[kept], evidence, *places)
    else:
        features = (_indel if proposals.kind == INDEL else _shift)(evidence, *list(places)[1:])
    columns: Columns = {name: np.zeros(len(proposals)) for name in features}
    for name, values in features.items():
        columns[name][kept] = values
    return columns


def _support(evidence: CodonEvidence, begin: Ints, end: Ints) -> Floats:
    """That the whole codons from each begin code."""
    end = begin + np.maximum(end - begin, 0) // 3 * 3
    stretches, which = np.unique(np.array([begin, end]), axis=1, return_inverse=True)
    return tempered(evidence.support(stretches[0], stretches[1], stretches[1]))[which.ravel()]


def _site_kept(relatives: Relatives, kind: int, sites: Ints) -> Floats:
    """The relatives' mean strength of each splice site."""
    bits = relatives.mean(relatives.splice_bits(kind, sites), sites, TYPICAL_SITE)
    return (bits - TYPICAL_SITE) / SITE_SPREAD


def _stillness(evidence: CodonEvidence, joins: Ints) -> Floats:
    """The log of the changes expected over those seen, in the signal before each shift."""
    size = evidence.lineages.size
    changed = np.bincount(evidence.lineages.changes.at, minlength=size)
    seen = changed.take(joins[:, None] + np.arange(-SHIFT_SIGNAL, 0), mode="wrap").sum(axis=1)
    expected = np.maximum(evidence.changes[joins % size], changed.mean()) * SHIFT_SIGNAL
    stillness: Floats = np.log((expected + 1) / (seen + 1))
    return stillness


def _intron(
    calls: StrandCalls,
    alone: Floats,
    evidence: CodonEvidence,
    start: Ints,
    donor: Ints,
    acceptor: Ints,
    end: Ints,
) -> Columns:
    relatives = evidence.relatives
    split, whole = donor - (donor - start) % 3, acceptor + (end - acceptor) % 3
    say = (evidence.say(start, donor) + evidence.say(whole, end)) / 2
    # Only codons that no whole gene accounts for speak for the proposal.
    first_codes = (calls.coded(start, split) == 0) * _support(evidence, start, split)
    # Relatives without that AUG have no such exon, whatever makes its frame look like protein.
    first_codes -= first_codes.clip(0) * relatives.lacking(START, start)
    taken = np.maximum(calls.coded(whole, end).astype(np.int64), 1)  # codons, with the stop
    before = _support(evidence, np.maximum(calls.open_frames[0, whole], whole - JUDGED), whole)
    donors, which_donor = np.unique(donor, return_inverse=True)
    acceptors, which_acceptor = np.unique(acceptor, return_inverse=True)
    strength = _site_kept(relatives, ACCEPTOR, acceptors)
    return {
        # Its weight is negative: the more the alignment says, the less one sequence counts.
        "odds_alone": say * (alone - TYPICAL_ODDS) / ODDS_SPREAD,
        "donor_kept": say * _site_kept(relatives, DONOR, donors)[which_donor],
        "acceptor_kept": say * strength[which_acceptor],
        "acceptors_passed": say * np.log1p(_rivals(donor, acceptors, strength, which_acceptor)),
        "first_codes": first_codes,
        "last_codes": _support(evidence, whole, np.minimum(end - 3 * taken, whole + JUDGED)),
        "codes_before_acceptor": np.maximum(before, 0),
    }


def _rivals(donor: Ints, acceptors: Ints, strength: Floats, chosen: Ints) -> Floats:
    """How many competing acceptors lie in the intron from each donor to its chosen acceptor."""
    strong = np.flatnonzero(strength > STRONG_SITE)
    intron, rival = spread(
        acceptors[strong].searchsorted(donor + SITES_APART, side="right"),
        acceptors[strong].searchsorted(acceptors[chosen] - SITES_APART),
    )
    competes = strength[strong[rival]] > strength[chosen[intron]] - HARDLY_WEAKER
    return np.bincount(intron, competes, len(donor)).astype(float)


def _shift(evidence: CodonEvidence, join: Ints, resume: Ints, end: Ints) -> Columns:
    whole, say = resume + (end - resume) % 3, evidence.say(join, end)
    return {
        "divergence": say,
        "site_still": _stillness(evidence, join),
        "tail_codes": _support(evidence, whole, np.minimum(end - 3, whole + JUDGED)),
    }


def _indel(evidence: CodonEvidence, leave: Ints, resume: Ints, end: Ints) -> Columns:
    """An error shifts this row's frame against its relatives', and gives it a stop of its own."""
    relatives, before = evidence.relatives, np.maximum(resume - SHIFT_SIGNAL, 0)
    compared = relatives.mean(relatives.witnesses(leave - 1), before, 0.0)
    return {
        "compared": compared,
        "frame_differs": relatives.mean(relatives.shifted(before, leave - 1), before, 0.0),
        "stop_lost": relatives.lacking(NEAR_STOP, leave - 3),
    }
