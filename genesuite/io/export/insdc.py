"""Records as INSDC features, by NCBI's annotation guides for prokaryotes and eukaryotes."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from genesuite.genes.events import EventKind
from genesuite.genes.feature import Feature
from genesuite.genes.gene import Gene
from genesuite.intervals import merged
from genesuite.io.export.coding import in_code
from genesuite.io.export.products import plain_text
from genesuite.io.export.records import CARRIED, HYPOTHETICAL, Locus, Record, Transcript
from genesuite.io.formats.insdc import InsdcFeature, Location, Qualifier, event_qualifiers
from genesuite.io.formats.qualifiers import QUALIFIERS

SHORTEST_INTRON = 11  # bases; NCBI takes a shorter one for an error in the sequence
NO_GENE = "-"  # as /gene in a feature table, it keeps a feature out of the gene around it
REPAIRED_STOP = "stop_repaired"  # the flag of a read-through that is no biology
_FINDERS = "ecoli-hmm", "markov-orf", "ssa-annotate", "phylo-annotate"

# By type in GFF3: the INSDC's key, and any qualifier that it needs.
RNA_KEYS: dict[str, tuple[str, list[Qualifier]]] = {
    "tRNA": ("tRNA", []),
    "rRNA": ("rRNA", []),
    "tmRNA": ("tmRNA", []),
    "ncRNA": ("ncRNA", [("ncRNA_class", "other")]),
    "lnc_RNA": ("ncRNA", [("ncRNA_class", "lncRNA")]),
    **{
        kind: ("ncRNA", [("ncRNA_class", kind)])
        for kind in ("antisense_RNA", "miRNA", "RNase_P_RNA", "snoRNA", "snRNA", "SRP_RNA")
    },
}
REGION_KEYS: dict[str, tuple[str, list[Qualifier]]] = {
    "five_prime_UTR": ("5'UTR", []),
    "three_prime_UTR": ("3'UTR", []),
    "stem_loop": ("stem_loop", []),
    "repeat_region": ("repeat_region", []),
    "mobile_genetic_element": ("mobile_element", [("mobile_element_type", "other:unknown")]),
    "LTR_retrotransposon": ("mobile_element", [("mobile_element_type", "retrotransposon")]),
    "retrotransposon": ("mobile_element", [("mobile_element_type", "retrotransposon")]),
    "DNA_transposon": ("mobile_element", [("mobile_element_type", "transposon")]),
    "transposable_element": ("mobile_element", [("mobile_element_type", "transposon")]),
}
_PSEUDOGENES = "processed", "unprocessed", "unitary", "allelic", "unknown"
_TRNA = re.compile(r"tRNA-(?:[A-Z][a-z]{2}|fMet)")


@dataclass(frozen=True)
class Describer:
    """A feature table and a flat file state a few things differently."""

    database: str | None  # of a feature table's protein IDs; None for a flat file

    def features(self, record: Record, numbers: Iterator[int]) -> Iterator[InsdcFeature]:
        """`numbers` name the proteins that have no locus tag."""
        peptides: set[Location] = set()  # two polyproteins may share one, which is stated once
        for locus in _joined_by_tag(record.loci):
            if locus.feature:
                found = self._noncoding(locus, locus.feature)
            else:
                found = self._coding(locus, record, numbers)
            for key, location, qualifiers in found:
                if key == "mat_peptide":
                    if location in peptides:
                        continue
                    peptides.add(location)
                plain = [(name, text and plain_text(text)) for name, text in qualifiers]
                yield InsdcFeature(key, location, plain)

    def _coding(
        self, locus: Locus, record: Record, numbers: Iterator[int]
    ) -> Iterator[InsdcFeature]:
        whole = [own for own in locus.transcripts if not own.defect]
        span = _around([_transcribed(own.gene) for own in whole or locus.transcripts])
        if not whole:
            first = locus.transcripts[0]
            stated = [*self._pseudo(locus, first.product), ("note", first.defect_note)]
            yield InsdcFeature("gene", span, [*_names(locus), *stated, *self._traced(first)])
            return
        if names := _names(locus):
            yield InsdcFeature("gene", span, names)
        for transcript in locus.transcripts:
            if transcript.defect:
                note = "note", f"{transcript.product}: {transcript.defect_note}"
                yield InsdcFeature("misc_feature", Location.of(transcript.gene), [note])
                continue
            gene, shared = transcript.gene, [*self._link(locus), ("product", transcript.product)]
            if self.database:
                is_tagged = locus.tag and transcript.name.partition(".t")[0] == locus.tag
                name = transcript.name if is_tagged else f"protein{next(numbers)}"
                shared.append(("protein_id", f"gnl|{self.database}|{name}"))
                if gene.locus:
                    shared.append(("transcript_id", f"gnl|{self.database}|mrna.{name}"))
            if len(whole) > 1 and gene.locus:
                shared.append(("note", "alternatively spliced"))
            is_mended = _has_short_intron(gene) or REPAIRED_STOP in gene.flags
            if is_mended and not gene.events_of(EventKind.INDEL):
                shared.append(QUALIFIERS[EventKind.INDEL].genbank)
            if gene.locus:
                yield InsdcFeature("mRNA", _transcribed(gene), shared)
            own = self._translated(transcript, record)
            yield InsdcFeature("CDS", Location.of(gene), [*shared, *own])
            for peptide in transcript.peptides:
                product = ",".join(peptide.attributes.get("product", (HYPOTHETICAL,)))
                # From a table, NCBI moves it onto the protein, where no gene can be named.
                named = [*([] if self.database else _names(locus)), ("product", product)]
                yield InsdcFeature("mat_peptide", _placed(peptide), named)

    def _translated(self, transcript: Transcript, record: Record) -> Iterator[Qualifier]:
        gene = transcript.gene
        if transcript.inference:
            yield "inference", transcript.inference
        elif transcript.program in _FINDERS and not gene.notes.keys() & {"known", CARRIED}:
            yield "inference", f"ab initio prediction:{transcript.program}"
        if transcript.code is not record.code:  # the archives allow a sequence only one
            gene = in_code(gene, transcript.protein, record.sequence, record.code)
            yield "note", f"translated by genetic code {transcript.code.table}"
        yield from event_qualifiers(gene, len(record.sequence))
        yield from (("note", note) for note in doubts(gene))
        yield from self._traced(transcript)
        yield "codon_start", str(gene.phase + 1)
        yield "transl_table", str(record.code.table)
        if not self.database:
            yield "translation", transcript.protein

    def _noncoding(self, locus: Locus, top: Feature) -> Iterator[InsdcFeature]:
        if not locus.is_gene:
            key, needed = REGION_KEYS[top.kind]
            yield InsdcFeature(key, _placed(top), [(k, locus.notes.get(k, v)) for k, v in needed])
            return
        is_pseudo = locus.notes.keys() & {"pseudo", "pseudogene"}
        stated = self._pseudo(locus, locus.notes.get("product", HYPOTHETICAL)) if is_pseudo else []
        if stated or _names(locus):
            yield InsdcFeature("gene", _around([_placed(top)]), [*_names(locus), *stated])
        for rna in (own for own in top.walk() if own.kind in RNA_KEYS and not is_pseudo):
            key, needed = RNA_KEYS[rna.kind]
            product = ",".join(rna.attributes.get("product", ())) or rna.kind
            if key == "tRNA":
                product = found[0] if (found := _TRNA.match(product)) else "tRNA-Xxx"
            exons = merged(own.blocks[0] for own in rna.children if own.kind == "exon")
            location = _placed(rna)._replace(parts=exons or rna.blocks)
            yield InsdcFeature(key, location, [*self._link(locus), *needed, ("product", product)])

    def _pseudo(self, locus: Locus, product: str) -> list[Qualifier]:
        """/pseudo says that a gene has a problem, and /pseudogene that the problem is real."""
        if (kind := locus.notes.get("pseudogene")) and kind not in _PSEUDOGENES:
            kind = "unknown"
        stated: list[Qualifier] = [("pseudogene", kind) if kind else ("pseudo", None)]
        if product not in (HYPOTHETICAL, locus.symbol) or not _names(locus):
            stated.append(("gene_desc" if self.database else "note", product))
        return stated

    def _link(self, locus: Locus) -> list[Qualifier]:
        """What ties a feature to its own gene, where genes overlap."""
        if not self.database:
            return _names(locus)
        return _names(locus)[-1:] or [("gene", NO_GENE)]

    def _traced(self, transcript: Transcript) -> list[Qualifier]:
        return [] if self.database else [("note", f"original ID: {transcript.old_id}")]


def _joined_by_tag(loci: list[Locus]) -> list[Locus]:
    """CDS with one locus tag, such as a polyprotein and its frameshifted form, are one gene."""
    joined: dict[str | int, Locus] = {}
    for number, locus in enumerate(loci):
        key = locus.tag if locus.tag and locus.transcripts else number
        if first := joined.get(key):
            locus = replace(first, transcripts=first.transcripts + locus.transcripts)
        joined[key] = locus
    return list(joined.values())


def doubts(gene: Gene) -> Iterator[str]:
    """What a reader of the protein should know, in words."""
    if indels := gene.events_of(EventKind.INDEL):
        places = ", ".join(str(event.position + 1) for event in indels)
        yield f"reading frame restored across a presumed sequencing error near {places}"
    elif _has_short_intron(gene):
        yield "an intron is too short to be spliced; the sequence may be in error"
    if REPAIRED_STOP in gene.flags:
        yield "a stop codon is read through as a presumed sequencing error"
    if gene.events_of(EventKind.UNEXPLAINED):
        yield "joined across a frameshift of unstated cause"
    if "frameshift_probability" in gene.notes and not indels:
        yield "the frameshift is a prediction"
    if gene.flags:
        yield f"flagged: {', '.join(gene.flags).replace('_', ' ')}"


def _has_short_intron(gene: Gene) -> bool:
    exons = gene.exons or (() if gene.frameshift else sorted(gene.parts))
    return len(exons) > 1 and any(
        0 < after[0] - end < SHORTEST_INTRON for (_, end), after in itertools.pairwise(exons)
    )


def _names(locus: Locus) -> list[Qualifier]:
    return [(key, text) for key, text in (("gene", locus.symbol), ("locus_tag", locus.tag)) if text]


def _placed(feature: Feature) -> Location:
    open_left, open_right = (key in feature.attributes for key in ("start_range", "end_range"))
    return Location(feature.strand or 1, tuple(sorted(feature.blocks)), open_left, open_right)


def _transcribed(gene: Gene) -> Location:
    """A eukaryotic gene's mRNA is partial at an end that has no UTR."""
    if not gene.locus:
        return Location.of(gene)
    exons = gene.exons or tuple(sorted(gene.parts))
    return Location(gene.strand, exons, exons[0][0] >= gene.left, exons[-1][1] <= gene.right)


def _around(locations: list[Location]) -> Location:
    """One stretch over them all, open where the one that reaches furthest is."""
    if len(locations) == len(locations[0].parts) == 1:
        return locations[0]
    left = min(own.parts[0][0] for own in locations)
    right = max(own.parts[-1][1] for own in locations)
    return Location(
        locations[0].strand,
        ((left, right),),
        open_left=any(own.open_left for own in locations if own.parts[0][0] == left),
        open_right=any(own.open_right for own in locations if own.parts[-1][1] == right),
    )
