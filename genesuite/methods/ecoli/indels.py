"""Single-base indels, as links by which a gene passes from one ORF into another.

As in the paper, a codon may have lost or gained a base. Here the chance of that depends on the
length of the run of equal bases that it falls in, and is estimated from the assembly. An indel is
placed at the last base of its run: after a loss that base is read twice, after a gain not at all.
"""

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.finder.assembly import Assembly
from genesuite.finder.coding import Cores, Singles, in_passing, padded
from genesuite.finder.links import DELETION, INSERTION, LONGEST_RUN, SUBSTITUTION, WIDTHS, Links
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel
from genesuite.intervals import spread
from genesuite.methods.ecoli.rates import PLAIN_CONTEXTS, STRONG, flank_words, run_ending_at

TRUST = 0.5  # codons are not independent, so their summed log ratio overstates
HOPELESS = -8.0  # log odds of its best site, under which a link is dropped
BESIDE_STOP = 3.0  # coding score that each side of a false stop codon needs
DEEP_WITHIN, WEAK_CORE = 200, 3.0  # bases and coding score; such an ORF adds nothing to a gene
MOST_LOST = 4.0  # coding score by which two joined ORFs may fall short of the better alone
# In log odds below the best of a link: the codons that are tried, the sites that are summed, and
# those that make up its range.
TRIED, SUMMED, IN_RANGE = 12.0, 9.0, 3.0
WIDEST = int(WIDTHS.max())


def find_links(
    assembly: Assembly,
    scores: Singles,
    table: Floats,
    known: Cores,
    rates: Floats,
    weakest: float,
    contexts: Floats = PLAIN_CONTEXTS,
) -> Links:
    """Weigh every site at which two overlapping ORFs might be one gene.

    `scores` are sums to the stop under `table`. Only the ORFs of `known` are linked, and each
    side of a link must score `weakest`.
    """
    known = known.above(weakest)
    usable, cores = known.orf, known.score
    begin, stop = assembly.orfs.begin[usable], assembly.orfs.stop[usable]
    strong = np.flatnonzero(cores > STRONG)
    frame_ends = np.searchsorted(stop % 3, np.arange(4))
    found = []
    for frame in range(3):
        own = slice(*frame_ends[frame : frame + 2])
        others = strong[stop[strong] % 3 != frame]
        first = stop[own].searchsorted(begin[others] - WIDEST)
        last = begin[own].searchsorted(stop[others] + WIDEST, side="right")
        which, partner = spread(first + own.start, last + own.start)
        one = others[which]
        room = np.minimum(begin[partner] - begin[one], stop[one] - stop[partner])
        useful = (room <= DEEP_WITHIN) | (cores[partner] > WEAK_CORE)
        one, partner = one[useful], partner[useful]
        once = cores[partner] <= STRONG  # or else the pair comes up from both sides
        found += [(one, partner), (partner[once], one[once])]
    source, target = (np.concatenate(side) for side in zip(*found, strict=True))
    order = in_passing(stop[source])
    source, target = source[order], target[order]

    places = np.empty((6, len(source)), dtype=np.int64)
    evidence, by_run = np.empty((3, len(source))), np.zeros((len(source), LONGEST_RUN))
    count = _weigh_sites(
        assembly.bases,
        assembly.codons,
        assembly.is_stop,
        scores,
        padded(table)[0],
        np.log(rates),
        np.log(contexts),
        weakest,
        begin,
        stop,
        cores,
        source,
        target,
        places,
        evidence,
        by_run,
    )
    kept, kind, site, leave, first_site, last_site = places[:, :count]
    head, tail, benefit = evidence[:, :count]
    orfs, sites = (usable[source[kept]], usable[target[kept]]), (site, leave, first_site, last_site)
    return Links(*orfs, kind, *sites, head, tail, benefit, by_run[:count])


def find_false_stops(
    assembly: Assembly, scores: Singles, known: Cores, chance: float, weakest: float
) -> Links:
    """Links over one stop codon, which a wrong base may have made, between two coding stretches."""
    known, orfs = known.above(max(weakest, BESIDE_STOP)), assembly.orfs
    stop = orfs.stop[known.orf[:-1]]
    follows = (orfs.begin[known.orf[1:]] == stop + 3) & assembly.is_stop[assembly.codons[stop]]
    first = np.flatnonzero(follows)
    second, stop = first + 1, stop[first]
    head = scores[known.begin[first]].astype(float)
    tail = (scores[stop + 3] - scores[known.end[second]]).astype(float)
    alone = np.maximum(known.score[first], known.score[second])
    links = Links(
        source=known.orf[first],
        target=known.orf[second],
        kind=np.full(len(stop), SUBSTITUTION),
        site=stop,
        leave=stop,
        first_site=stop,
        last_site=stop + 2,
        head=head,
        tail=tail,
        benefit=head + tail - alone,
        by_run=np.full((len(stop), LONGEST_RUN), chance / LONGEST_RUN),
    )
    return links[np.minimum(head, tail) > max(weakest, BESIDE_STOP)]


def _mended(bases: Bases, leave: int, offset: int, kind: int) -> int:
    """The codon at `leave` with its base at `offset` read twice or not at all; -1 if unknown."""
    codon = 0
    for k in range(3):
        shift = int(k >= offset) if kind == INSERTION else -int(k > offset)
        base = bases[leave + k + shift]
        if base >= N:
            return -1
        codon = 4 * codon + base
    return codon


@kernel(
    "i8(u1[::1], u1[::1], b1[::1], f4[::1], f4[:, ::1], f8[:, ::1], f8[:, ::1], f8, "
    "i8[::1], i8[::1], f8[::1], i8[::1], i8[::1], i8[:, ::1], f8[:, ::1], f8[:, ::1])"
)
def _weigh_sites(
    bases: Bases,
    codons: Bases,
    is_stop: Bools,
    scores: Singles,
    table: Singles,
    log_rates: Floats,
    log_contexts: Floats,
    weakest: float,
    begin: Ints,
    stop: Ints,
    cores: Floats,
    source: Ints,
    target: Ints,
    places: Ints,
    evidence: Floats,
    by_run: Floats,
) -> int:
    """For the pairs worth keeping, fill their index and the fields of `Links`; count them."""
    count = 0
    for pair in range(len(source)):
        a, b = source[pair], target[pair]
        kind = INSERTION if (stop[b] - stop[a]) % 3 == 1 else DELETION
        width = WIDTHS[kind]
        first, last = max(begin[a], begin[b] - width), min(stop[a], stop[b] - width)
        top, at_top = -np.inf, -1
        for leave in range(first, last + 1, 3):
            gain = scores[leave + width] - scores[leave]
            if gain > top:
                top, at_top = gain, leave
        if at_top < 0:
            continue

        # Joined, the two must do about as well as the better does alone.
        head, tail = 0.0, 0.0
        for at in range(begin[a], at_top, 3):
            head = max(head, scores[at] - scores[at_top])
        for at in range(at_top + width, stop[b] + 1, 3):
            tail = max(tail, scores[at_top + width] - scores[at])
        benefit = head + tail - max(cores[a], cores[b])
        if benefit < weakest - MOST_LOST or min(head, tail) < weakest:
            continue

        best, best_site, best_leave, low, high = -np.inf, -1, -1, -1, -1
        for sweep in range(2):  # the first finds the best site, and the second sums around it
            for leave in range(first, last + 1, 3):
                gain = scores[leave + width] - scores[leave] - top
                if TRUST * gain < -TRIED:
                    continue
                before, after = codons[leave - 3], codons[leave + width]
                for offset in range(3):
                    site = leave + offset
                    base = bases[site]
                    if base >= N or bases[site + 1] == base:
                        continue
                    codon = _mended(bases, leave, offset, kind)
                    if codon < 0 or is_stop[codon]:
                        continue
                    run = run_ending_at(bases, site)
                    score = gain + table[before, codon]
                    if leave + width < stop[b]:
                        score += table[codon, after] - table[codons[leave + width - 3], after]
                    right, left = flank_words(bases, site, run)
                    score = TRUST * score + log_contexts[kind, right] + log_contexts[kind, left]
                    value = score + log_rates[kind, run - 1]
                    if sweep == 0 and value > best:
                        best, best_site, best_leave = value, site, leave
                    elif sweep == 1 and value > best - SUMMED:
                        by_run[count, run - 1] += np.exp(score)
                        if value > best - IN_RANGE:
                            low, high = site if low < 0 else low, site
            if TRUST * benefit + best < HOPELESS:
                break
        if low >= 0:
            for row, place in enumerate((pair, kind, best_site, best_leave, low, high)):
                places[row, count] = place
            evidence[0, count], evidence[1, count], evidence[2, count] = head, tail, benefit
            count += 1
    return count
