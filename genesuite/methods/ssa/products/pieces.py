"""Which of the chain's genes are only pieces of a product, and which are made as well."""

from dataclasses import replace
from math import prod

from genesuite.genes.events import EventKind
from genesuite.genes.gene import Gene
from genesuite.methods.ssa.calls import is_in_frame
from genesuite.methods.ssa.strand_calls import StrandCalls

DOUBTED = 0.1  # the probability of being a piece from which a gene is flagged
OWN_TAIL = 120  # bases past a donor that make a protein of its own, such as small t antigen
# A gene of so many bases that holds so much of the product is made as well, such as Rep78.
LONG_GENE, MOST_OF = 600, 0.7
OWN_START = 150  # bases from an acceptor to a start that ribosomes may scan on to, such as VP2's
MOST_AUGS_PASSED = 1  # on that way
CODON_STRIDE = 10  # every so many codons are compared, so a chance overlap of a few is passed over


def settled(calls: StrandCalls, products: list[Gene]) -> tuple[list[Gene], list[Gene]]:
    """The genes, and what is left as candidates: the other products, and replaced pieces."""
    size, chosen, others = calls.strand.size, list[Gene](), list[Gene]()
    known_ends = {gene.right % size for gene in calls.known if gene.events}
    seen = set()
    # What was observed comes before what is inferred.
    for product in sorted(
        products, key=lambda g: ("inferred_intron" in g.flags, -(g.probability or 0))
    ):
        outline = product.left, product.right, product.length
        if outline in seen or product.right % size in known_ends:
            continue
        seen.add(outline)
        rivalled = "inferred_intron" in product.flags and any(
            _are_rivals(product, other, size) for other in chosen
        )
        likely = (product.probability or 0) > calls.model.called and not rivalled
        (chosen if likely else others).append(product)
    doubts = [x for x in others if not any(_are_rivals(x, other, size) for other in chosen)]
    genes = [
        gene
        for gene in chosen
        if not any(len(x.parts) > len(gene.parts) and is_piece(gene, x, calls) for x in chosen)
    ]
    for gene in calls.genes:
        wholes = [product for product in chosen if is_piece(gene, product, calls)]
        doubt = _summed(wholes or [x for x in doubts if is_piece(gene, x, calls)])
        if wholes or doubt >= DOUBTED:
            probability = (gene.probability or 0) * (1 - doubt)
            gene = replace(gene.flagged("possible_piece"), probability=probability)
        (others if wholes else genes).append(gene)
    return genes, others


def _summed(products: list[Gene]) -> float:
    """That any is made. The best with each stop stands for the others."""
    by_stop: dict[int, float] = {}
    for product in products:
        by_stop[product.right] = max(by_stop.get(product.right, 0), product.probability or 0)
    return 1 - prod(1 - probability for probability in by_stop.values())


def _are_rivals(first: Gene, second: Gene, size: int) -> bool:
    """Whether they share their stop or first exon, or `first` resumes in the frame of `second`."""
    resume, end = first.parts[-1]
    last_codons = range(resume + (end - resume) % 3, min(end, resume + OWN_START), 3)
    return (
        first.parts[0] == second.parts[0]
        or (first.right - second.right) % size == 0
        or any(is_in_frame(second, codon, size) for codon in last_codons[::CODON_STRIDE])
    )


def is_piece(gene: Gene, product: Gene, calls: StrandCalls) -> bool:
    """Whether the gene ends as the product does, or reads its frame a little into an intron."""
    size = calls.strand.size
    if (gene.right - product.right) % size == 0:
        return _is_last_piece(gene, product, calls)
    if gene.length > max(LONG_GENE, MOST_OF * product.length):
        return False
    last_part = gene.parts[-1][1] - gene.parts[-1][0]
    for intron in product.events_of(EventKind.INTRON):
        beyond = (gene.right - intron.position - 1) % size
        codon = gene.right - (beyond + 2) // 3 * 3 - 3  # its last whole one before the intron
        if beyond < min(OWN_TAIL, last_part) and is_in_frame(product, codon, size):
            return True
    return False


def _is_last_piece(gene: Gene, product: Gene, calls: StrandCalls) -> bool:
    size, resume = calls.strand.size, product.parts[-1][0]
    spliced = product.events[-1].kind is EventKind.INTRON
    if spliced and gene.events and not gene.events_of(EventKind.INTRON):
        return abs(gene.parts[-1][1] - gene.parts[-1][0] - (product.right - resume)) < OWN_START
    if gene.left == product.left:  # another account of the same event, or the unspliced form
        return bool(gene.events) and not spliced
    if not spliced or gene.partial_start:
        return True
    if gene.events:
        return len(gene.events) < len(product.events)
    lead = (gene.left - resume) % size
    if lead >= product.right - resume:  # it begins within the intron
        return (resume - gene.left) % size < OWN_START
    passed = calls.strand.letters[resume : resume + lead].count("ATG")
    return lead < OWN_START or passed > MOST_AUGS_PASSED
