"""The parser of Krogh, Mian & Haussler (1994): codon rings around one central state.

Every ring leads back to the centre, so the 61 codon models collapse into four states. A codon is
weighed on its last edge, whose code is the last four bases: all that any ring emits.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from genesuite import hmm
from genesuite.arrays import Bools, Floats
from genesuite.finder.assembly import BREAK, CODONS, START_CODONS, Assembly
from genesuite.finder.coding import Singles
from genesuite.finder.links import DELETION, INSERTION
from genesuite.finder.paths import GenePath, Indel
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import N, word_code, word_codes
from genesuite.intervals import runs
from genesuite.methods.ecoli.paper_model import PaperModel
from genesuite.methods.ecoli.spacers import BEGIN, LOOP
from genesuite.methods.mapping import Mapper

INDEL = 1e-8  # the chance of each single-base insertion or deletion
LONGEST_OVERLAP = 15  # bases, of genes on opposite strands; beyond it, the gene index decides
LONG_GENE = 400  # bases; a shorter ORF may have a low gene index by luck
BLOCK = 2048  # positions whose back-pointers fit the cache

# Bases into a codon, into a start codon, and into one that shares a base; then the spacer's states.
CENTRE, ONE, TWO, THREE, START_1, START_2, SHARED_1, SHARED_2, SPACER = range(9)
# The edges that come first after the chain through the spacer's states.
CODON, SHORT_CODON, LONG_CODON, STOP, STOP_SHARING_1, STOP_SHARING_4, START, START_SHARING = range(
    8
)
WORDS = ["".join(word) for word in itertools.product("ACGTN", repeat=4)]


def _damaged(codon: str) -> Iterator[str]:
    for place in range(3):
        yield codon[:place] + codon[place + 1 :]
    for place, base in itertools.product(range(4), "ACGT"):
        yield codon[:place] + base + codon[place:]


def build(model: PaperModel) -> tuple["hmm.Graph", Floats]:
    """The graph, and its weights[4-mer, edge]."""
    is_stop = genetic_code(model.genetic_code).is_stop
    usage = dict(zip(CODONS, model.codons, strict=True))
    sense = {codon: p for codon, p in usage.items() if not is_stop[word_code(codon)]}
    start = dict(zip(CODONS, model.starts, strict=True))
    damaged: dict[str, float] = {}  # by the likeliest codon that gives these bases
    for codon, p in sense.items():
        for word in _damaged(codon):
            damaged[word] = max(damaged.get(word, 0), INDEL * p / (4 if len(word) == 4 else 1))

    def table(values: dict[str, float], length: int) -> Floats:
        return np.array([values.get(word[-length:], 0) for word in WORDS])

    def first_base(values: dict[str, float], offset: int) -> Floats:
        """The chance of a shared base, which must not count twice."""
        shares = {b: sum(p for word, p in values.items() if word[0] == b) for b in "ACGT"}
        return np.array([shares.get(word[offset]) or np.inf for word in WORDS])

    unknown = np.array([4.0 ** (word[1:].count("N") - 3) * ("N" in word[1:]) for word in WORDS])
    stop = table(usage, 3) - table(sense, 3)
    one, four = model.overlaps
    four = four * np.array([word[:3] in START_CODONS for word in WORDS])
    # Most edges lead from one state of the spacer to the next. Where none does, the weight stays 0.
    n_states = SPACER + len(model.spacers.emissions)
    edges = {(state, state + 1): np.zeros(len(WORDS)) for state in range(SPACER, n_states - 1)}
    edges |= {
        (TWO, CENTRE): table(sense, 3) + unknown,
        (ONE, CENTRE): table(damaged, 2),
        (THREE, CENTRE): table(damaged, 4),
        (TWO, SPACER + BEGIN): stop * (1 - four) * (1 - one),
        (TWO, SHARED_1): stop * (1 - four) * one,
        (TWO, ONE): stop * four / first_base(sense, 3),  # as in ATGA, whose last base opens a codon
        (START_2, CENTRE): table(start, 3),
        (SHARED_2, CENTRE): table(start, 3) / first_base(start, 1),
    }
    for edge in (CENTRE, ONE), (ONE, TWO), (TWO, THREE), (START_1, START_2), (SHARED_1, SHARED_2):
        edges[edge] = np.ones(len(WORDS))
    emitted = np.column_stack([model.spacers.emissions, np.ones(len(model.spacers.emissions))])
    for source, target in zip(*np.nonzero(model.spacers.transitions), strict=True):
        weight = np.full(len(WORDS), model.spacers.transitions[source, target])
        if target == BEGIN:
            edges[SPACER + source, START_1] = weight
        else:
            edges[SPACER + source, SPACER + target] = (
                weight * emitted[target, np.arange(len(WORDS)) % 5]
            )
    states = np.arange(n_states)
    graph = hmm.Graph.of(edges, np.isin(states, [CENTRE, ONE, TWO, SPACER + LOOP]), states >= 0)
    return graph, np.column_stack(list(edges.values()))


def find_genes(
    assembly: Assembly, model: PaperModel, map_parts: Mapper = map
) -> tuple[list[GenePath], Singles]:
    """Parse each strand apart. Also return the posterior that a codon ends at each position."""
    graph, weights = build(model)
    log_weights, at_centre = hmm.log(weights), np.zeros(len(assembly.bases), dtype=np.float32)

    def parse(stretch: tuple[int, int]) -> tuple[list[GenePath], Singles]:
        begin, end = stretch
        codes = word_codes(assembly.bases[begin:end], 4, first=-3)
        blurred = np.flatnonzero(assembly.is_stop[assembly.codons[begin : end - 2]]) + 2
        blurred = blurred[(codes[blurred] % 5 == N) | (codes[blurred] // 5 % 5 == N)]
        codes[blurred] = codes[blurred] // 125 * 125 + word_code(CODONS[assembly.is_stop.argmax()])
        at_centre[begin:end] = hmm.state_posteriors(graph, weights, codes, CENTRE)
        edges = hmm.viterbi(graph, log_weights, codes, BLOCK).edges
        in_gene = graph.source[edges[0]] <= THREE
        edges -= np.uint16(graph.chained)  # those of the chain wrap round, far beyond all others
        paths = _read_path(assembly, model, edges, in_gene, begin, at_centre)
        return list(paths), at_centre[begin:end]

    stretches = list(zip(*(x.tolist() for x in runs(assembly.bases != BREAK)), strict=True))
    paths: list[GenePath] = []
    for (begin, end), (own, posterior) in zip(stretches, map_parts(parse, stretches), strict=True):
        paths += own
        at_centre[begin:end] = posterior  # a worker has filled only its own copy
    return _settle_overlaps(assembly, paths), at_centre


def _read_path(
    assembly: Assembly,
    model: PaperModel,
    edges: NDArray[np.uint16],
    in_gene: bool,
    offset: int,
    at_centre: Singles,
) -> Iterator[GenePath]:
    """Genes lie between the edges that start and stop them, or an end of the contig."""
    closing = np.flatnonzero(edges <= LONG_CODON) + offset + 1  # where each codon ends
    whole = closing[edges[closing - offset - 1] == CODON]
    first = offset + int(closing[0] - offset) % 3 if in_gene and len(closing) else None
    open_start = True
    found: list[Indel] = []

    def path(first: int, end: int, open_end: bool) -> Iterator[GenePath]:
        ends = whole[
            whole.searchsorted(first + 3 + 3 * (not open_start)) : whole.searchsorted(end, "right")
        ]
        codons = assembly.codons[ends - 3]
        if len(codons := codons[codons < 64]):
            usage = model.codons / model.codons[~assembly.is_stop[:64]].sum()
            index = -np.log(usage[codons]).mean() / np.log(64)  # equation 2
            mean = min(float(at_centre[ends - 1].mean()), 1.0)
            yield GenePath(
                first,
                end,
                open_start,
                open_end,
                mean,
                tuple(found),
                measures={"gene_index": f"{index:.3f}"},
            )

    events = np.flatnonzero((edges > CODON) & (edges <= START_SHARING))
    for edge, end in zip(edges[events].tolist(), (events + offset + 1).tolist(), strict=True):
        if edge in (SHORT_CODON, LONG_CODON):
            found += [_place_indel(assembly, model, edge, end)] * (end - offset > 4)
            continue
        if first is not None and edge < START and first < end:
            yield from path(first, end, open_end=False)
        first = end - 3 if edge >= START else end - 4 if edge == STOP_SHARING_4 else None
        open_start, found = False, []
    if first is not None and len(closing) and closing[-1] > first:
        yield from path(first, int(closing[-1]), open_end=True)


def _place_indel(assembly: Assembly, model: PaperModel, edge: int, end: int) -> Indel:
    """Read twice, or drop, the base that leaves the commonest codon."""
    kind, width = (DELETION, 2) if edge == SHORT_CODON else (INSERTION, 4)
    bases = assembly.bases[end - width : end].tolist()

    def usage(k: int) -> float:
        mended = bases[: k + 1] + bases[k:] if kind == DELETION else bases[:k] + bases[k + 1 :]
        codon = 16 * mended[0] + 4 * mended[1] + mended[2]
        return float(model.codons[codon] * ~assembly.is_stop[codon])

    return Indel(kind, end - width + max(range(width), key=usage), end - width, end - 1, None)


def _settle_overlaps(assembly: Assembly, paths: list[GenePath]) -> list[GenePath]:
    """A gene casts a shadow on the other strand. Of the two, the lower gene index stays."""
    taken: Bools = np.zeros(len(assembly.bases), dtype=bool)
    kept = []
    for path in sorted(
        paths, key=lambda p: (p.end - p.begin < LONG_GENE, p.measures["gene_index"])
    ):
        if taken[::-1][path.begin : path.end].sum() <= LONGEST_OVERLAP:
            taken[path.begin : path.end] = True
            kept.append(path)
    return kept
