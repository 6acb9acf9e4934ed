"""The ways into each ORF that are worth trying: its starts that score well enough, and links."""

from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.finder.assembly import EDGE, Assembly
from genesuite.finder.coding import Cores, Singles
from genesuite.finder.links import Links
from genesuite.hmm.jit import kernel
from genesuite.hmm.lattice import NO_LINK
from genesuite.intervals import spread

OUTSHONE = 20.0  # an ORF is dropped where another scores twice as much, and this much more,
OUTSHONE_SHARE = 0.7  # over this share of its length
COVER_BITS = 4  # which is judged in blocks of 16 bases
MOST_STARTS = 500  # of one ORF; only repeats have so many, and the parse compares all pairs
SLACK_PER_BASE = 1 / 50  # of coding score; a long ORF may be a gene though it scores poorly
MOST_SLACK = 9  # of coding score, for the best start of an ORF
BETWEEN_LINKS = 12  # bases at least
ATYPICAL = 0.3  # the share of the shipped coding score that holds for any gene
NO_BIAS_COST = 12  # coding score, for a gene without any codon bias
OPEN_PER_BASE = 0.015  # about what such genes score for lacking stops, at 50% GC
AFTER_LINK = -1  # as a kind of start
NO_COVER = np.zeros(0, dtype=np.float32)  # under which no ORF is outshone


class Limits(NamedTuple):
    """Thresholds that prune candidate starts before decoding."""

    min_bases: int  # in a whole gene
    min_score: float  # coding score, less SLACK_PER_BASE
    max_drop: float  # coding score below an earlier start's; twice that below a later one's
    atypical: bool = False  # whether long ORFs without codon bias are tried too
    slack_if_cut: float = 0.0  # coding score that an ORF may lack if a break or a link cuts it


class Entries(NamedTuple):
    """How candidates begin, and by which link they end. The fields are those of `Candidates`."""

    orf: Ints
    begin: Ints
    kind: Ints
    link_in: Ints
    link_out: Ints
    earlier: Ints
    drop: Floats
    own_score: Floats
    generic_score: Floats


def find_entries(
    assembly: Assembly, own: Singles, generic: Singles, cover: Singles, links: Links, limits: Limits
) -> Entries:
    """`own` and `generic` are coding scores to the stop, and `cover` is from `best_cover`."""
    found = _from_starts(assembly, own, generic, cover, links, limits)
    if not len(links):
        return found
    both = zip(found, _from_links(assembly, own, generic, links), strict=True)
    return Entries._make(map(np.concatenate, both))


def _from_starts(
    assembly: Assembly, own: Singles, generic: Singles, cover: Singles, links: Links, limits: Limits
) -> Entries:
    """Each way out of an ORF, with the starts worth trying for it."""
    orfs = assembly.orfs
    exit_orf = np.concatenate([orfs.with_room(limits.min_bases), links.source])
    room = len(orfs.start) + (np.diff(orfs.first_start)[links.source].sum() if len(links) else 0)
    places, scores = np.empty((room, 5), dtype=np.int64), np.empty((room, 3))
    count = _choose_starts(
        orfs.is_open,
        own,
        generic,
        cover,
        *limits,
        orfs.stop,
        orfs.first_start,
        orfs.start,
        orfs.start_kind,
        exit_orf,
        links.leave,
        places,
        scores,
    )
    orf, begin, kind, link_out, earlier = places[:count].T.copy()
    return Entries(orf, begin, kind, np.full(count, NO_LINK), link_out, earlier, *scores[:count].T)


def _from_links(assembly: Assembly, own: Singles, generic: Singles, links: Links) -> Entries:
    """From each link on, to the stop of its target or to a later link."""
    by_source, size, arrive = np.lexsort((links.leave, links.source)), len(own), links.arrive
    keys = (links.source * size + links.leave)[by_source]
    first = keys.searchsorted(links.target * size + arrive + BETWEEN_LINKS)
    inner_in, inner_out = spread(first, keys.searchsorted((links.target + 1) * size))
    entered, left = np.concatenate([np.arange(len(links)), inner_in]), by_source[inner_out]
    begin = arrive[entered]
    last = np.concatenate([assembly.orfs.stop[links.target], links.leave[left]])
    return Entries(
        orf=links.target[entered],
        begin=begin,
        kind=np.full(len(entered), AFTER_LINK),
        link_in=entered,
        link_out=np.concatenate([np.full(len(links), NO_LINK), left]),
        earlier=np.zeros(len(entered), dtype=np.int64),
        drop=np.zeros(len(entered)),
        own_score=(own[begin] - own[last]).astype(float),
        generic_score=(generic[begin] - generic[last]).astype(float),
    )


def best_cover(assembly: Assembly, cores: Cores) -> Singles:
    """For each block of bases, the score of the best core over it, on either strand."""
    cover = np.zeros((len(assembly.bases) >> COVER_BITS) + 1, dtype=np.float32)
    _raise_cover(cores.begin, cores.end, cores.score, len(assembly.bases), cover)
    return cover


@kernel("void(i8[::1], i8[::1], f8[::1], i8, f4[::1])")
def _raise_cover(begin: Ints, end: Ints, score: Floats, size: int, cover: Singles) -> None:
    for i in range(len(score)):
        if score[i] >= OUTSHONE:
            for left, right in (begin[i], end[i]), (size - end[i], size - begin[i]):
                blocks = cover[(left >> COVER_BITS) + 1 : right >> COVER_BITS]
                for block in range(len(blocks)):
                    blocks[block] = max(blocks[block], np.float32(score[i]))


def _is_outshone(cover: Singles, begin: int, end: int, score: float) -> bool:
    first, after = np.uint64(begin >> COVER_BITS), np.uint64((end >> COVER_BITS) + 1)
    brighter, count = np.float32(2 * score + OUTSHONE), 0
    for block in range(first, after):
        count += cover[block] > brighter
    return bool(count > OUTSHONE_SHARE * (after - first))


@kernel(
    "i8(b1[::1], f4[::1], f4[::1], f4[::1], i8, f8, f8, b1, f8, "
    "i8[::1], i8[::1], i8[::1], u1[::1], i8[::1], i8[::1], i8[:, ::1], f8[:, ::1])"
)
def _choose_starts(
    is_open: Bools,
    own: Singles,
    generic: Singles,
    cover: Singles,
    min_bases: int,
    min_score: float,
    max_drop: float,
    atypical: bool,
    slack_if_cut: float,
    stops: Ints,
    first_start: Ints,
    start: Ints,
    start_kind: Bases,
    exit_orf: Ints,
    leave: Ints,
    places: Ints,
    scores: Floats,
) -> int:
    """Fill a row for each entry, and count them. The last ways out are by the links' `leave`."""
    # Fetched in a loop without branches, these wait for memory all at once.
    to_stop = np.empty((len(start), 2), dtype=np.float32)
    for i in range(len(start)):
        after_codon = np.uint64(min(start[i] + 3, len(own) - 1))
        to_stop[i, 0], to_stop[i, 1] = own[after_codon], generic[after_codon]

    count, by_start = 0, np.empty(len(start))
    for way in range(len(exit_orf)):
        orf, link = exit_orf[way], max(way + len(leave) - len(exit_orf), NO_LINK)
        first = first_start[orf]
        if link == NO_LINK:
            out, own_rest, generic_rest = stops[orf], np.float32(0), np.float32(0)
            is_cut = is_open[orf]
            latest = out - min_bases + 3 * (not is_cut)
        else:
            out, is_cut = leave[link], True
            latest, own_rest, generic_rest = out - 3, own[out], generic[out]

        tried, best = 0, -np.inf
        for i in range(np.uint64(first), np.uint64(first_start[orf + 1])):
            if start[i] > latest:
                break
            at = start[i] + 3
            usual = float(to_stop[i, 1] - generic_rest)
            if atypical:
                unbiased = max(ATYPICAL * usual, -NO_BIAS_COST) + OPEN_PER_BASE * (out - at)
                usual = max(usual, unbiased)
            by_start[tried] = score = max(float(to_stop[i, 0] - own_rest), usual)
            best = max(best, score)
            tried += 1
        if tried == 0:
            continue
        needed = min_score - slack_if_cut * (is_cut | (start_kind[first] == EDGE))
        least = needed - min((out - start[first]) * SLACK_PER_BASE, MOST_SLACK)
        if best <= least:
            continue
        at_best = 0
        while by_start[at_best] < best:
            at_best += 1
        if len(cover) and _is_outshone(cover, start[first + at_best] + 3, out, best):
            continue

        longer, full = -np.inf, count + MOST_STARTS
        for earlier in range(tried):
            begin, score = start[first + earlier], by_start[earlier]
            least = needed - (out - begin - 3) * SLACK_PER_BASE
            if count < full and score > max(least, longer - max_drop, best - 2 * max_drop):
                kind = np.int64(start_kind[first + earlier])
                own_score, generic_score = to_stop[first + earlier, 0], to_stop[first + earlier, 1]
                if kind == EDGE:  # has no start codon to pass over
                    own_score, generic_score = own[begin], generic[begin]
                for column, place in enumerate((orf, begin, kind, link, earlier)):
                    places[count, column] = place
                scores[count, 0] = max(longer - score, 0.0)
                scores[count, 1] = own_score - own_rest
                scores[count, 2] = generic_score - generic_rest
                count += 1
            longer = max(longer, score)
    return count
