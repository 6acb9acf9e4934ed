"""Checking a CDS against its sequence, and stating its ends as the INSDC requires."""

from dataclasses import replace

from genesuite.genes.events import Event, EventKind
from genesuite.genes.gene import Gene
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import Sequence
from genesuite.intervals import merged
from genesuite.io.formats.rows import score

INNER_STOP, DECAY = "internal stop codon", "decay of the gene"
_USUAL_STARTS = "GTG", "TTG"  # beside ATG; if the code allows them, there is nothing to state
_NEVER_STARTS = "AAG", "AGG"  # of the codons one base from ATG
# The flags by which our tools say that a gene makes no whole protein.
DEFECTS = {
    "inner_stop": INNER_STOP,
    "early_stop": "premature stop codon",
    "frameshift": "frameshift",
    "lost_start": "loss of the start codon",
    "lost_splice_site": "loss of a splice site",
    "pseudogene": DECAY,
    "pseudogene_piece": DECAY,
}
# ecoli-hmm's `pseudogene_probability` from which a call is /pseudo. References list few such
# calls as intact genes, but a third of those from 0.5 up, which therefore only get a note.
SURE_PSEUDOGENE = 0.8


def checked(gene: Gene, sequence: Sequence, code: GeneticCode) -> tuple[Gene, str, str | None]:
    """The gene with its ends stated, its protein, and any reason why it makes none."""
    gene = _with_stated_ends(gene, sequence, code)
    if gene.partial:
        gene = _reaching_the_edges(gene, sequence, code)
    protein = gene.protein(sequence, code)
    if defect := stated_defect(gene):
        return gene, protein, defect
    if gene.events_of(EventKind.DECAY):
        return gene, protein, "frameshift"
    return gene, protein, INNER_STOP if "*" in protein or not protein else None


def stated_defect(gene: Gene) -> str | None:
    """By its flags, or by another program's mark."""
    flagged = next((DEFECTS[flag] for flag in gene.flags if flag in DEFECTS), None)
    if (score(gene.notes.get("pseudogene_probability", "")) or 0) >= SURE_PSEUDOGENE:
        return flagged or DECAY
    return flagged or ("disruption" if "pseudo" in gene.notes else None)


def in_code(gene: Gene, protein: str, sequence: Sequence, code: GeneticCode) -> Gene:
    """With a /transl_except wherever another genetic code would not give the gene's protein."""
    letters, middles = gene.nucleotides(sequence), gene.positions(len(sequence))[1::3].tolist()
    plain = code.translate(letters)
    if not gene.partial_start and _is_start(letters[:3], code):
        plain = "M" + plain[1:]
    exceptions = tuple(
        Event(EventKind.READTHROUGH, middle - 1, residue=residue)
        for middle, residue, other in zip(middles, protein, plain, strict=False)
        if residue != other
    )
    joins = tuple(event for event in gene.events if event.kind is not EventKind.READTHROUGH)
    return replace(gene, events=joins + exceptions)


def _with_stated_ends(gene: Gene, sequence: Sequence, code: GeneticCode) -> Gene:
    """An end without its start or stop codon is partial. An unusual start is a /transl_except."""
    letters = gene.nucleotides(sequence)
    has_stop = len(letters) % 3 == 0 and _is_stop(letters[-3:], code)
    if has_stop == gene.partial_end:
        gene = replace(gene, partial_end=not has_stop)
    if gene.partial_start or (letters.startswith("ATG") and not gene.phase):
        return gene
    if gene.phase or (gene.locus and not gene.events_of(EventKind.READTHROUGH)):
        return replace(gene, partial_start=True)  # eukaryotic finders begin whole genes with ATG
    if _is_start(letters[:3], code) and letters[:3] in _USUAL_STARTS:
        return gene
    start = int(gene.positions(len(sequence))[1]) - 1
    if any(event.position == start for event in gene.events_of(EventKind.READTHROUGH)):
        return gene
    if gene.protein(sequence, code)[:1] != "M" or letters[:3] in _NEVER_STARTS:
        return replace(gene, partial_start=True)
    if _is_start(letters[:3], code):
        return gene
    return replace(gene, events=(*gene.events, Event(EventKind.READTHROUGH, start, residue="M")))


def _is_stop(codon: str, code: GeneticCode) -> bool:
    return (code.residues.get(codon) or code.translate(codon)) == "*"


def _is_start(codon: str, code: GeneticCode) -> bool:
    from Bio.Data.CodonTable import unambiguous_dna_by_id

    return codon in unambiguous_dna_by_id[code.table].start_codons


def _reaching_the_edges(gene: Gene, sequence: Sequence, code: GeneticCode) -> Gene:
    """A partial end takes in the one or two bases up to a gap or the sequence's end, and no UTR."""
    open_left, open_right = (gene.partial_start, gene.partial_end)[:: gene.strand]
    before = _bases_to_edge(sequence, gene.left - 1, step=-1) if open_left else 0
    after = _bases_to_edge(sequence, gene.right, step=1) if open_right else 0
    parts = list(gene.parts[:: gene.strand])
    parts[0] = parts[0][0] - before, parts[0][1]
    parts[-1] = parts[-1][0], parts[-1][1] + after
    phase = (gene.phase + (before if gene.strand > 0 else after)) % 3
    longer = replace(gene, parts=tuple(parts[:: gene.strand]), phase=phase)
    stops = [code.translate(own.nucleotides(sequence)).count("*") for own in (gene, longer)]
    gene = longer if stops[0] == stops[1] else gene
    if not gene.exons:
        return gene
    left = gene.left if open_left else 0
    right = gene.right if open_right else 2 * len(sequence)
    exons = [(max(start, left), min(end, right)) for start, end in gene.exons]
    return replace(gene, exons=merged([*(x for x in exons if x[0] < x[1]), *gene.parts]))


def _bases_to_edge(sequence: Sequence, first: int, step: int) -> int:
    """How many bases lie from `first` up to an N or the end; 0 if they are a codon or more."""
    for count in range(3):
        at = first + step * count
        if not 0 <= at < len(sequence):
            return 0 if sequence.circular else count
        if sequence.letters[at] == "N":
            return count
    return 0
