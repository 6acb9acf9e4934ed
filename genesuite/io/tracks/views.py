"""What each kind of track shows of the features."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from genesuite.genes.feature import Feature
from genesuite.intervals import merged
from genesuite.io.formats import gff3
from genesuite.io.formats.gff import terms
from genesuite.io.tracks.from_rows import CONTINUED, ODD_CDS
from genesuite.io.tracks.reading import Drawn

_BLOCKS = {"exon", "match_part", ODD_CDS} | terms.UTRS
_PIECES = _BLOCKS | terms.MEMBERS


def of_kinds(features: Collection[Feature], kinds: Collection[str]) -> list[Feature]:
    """Only these types, with their exons. A gene comes whole, and CDS stands for coding genes."""
    kept = []
    for feature in features:
        is_gene = feature.kind in terms.GENES
        if is_gene and feature.kind in kinds:
            kept.append(feature)
        elif feature.kind in kinds or (feature.cds and "CDS" in kinds):
            members = tuple(own for own in feature.children if own.kind in terms.MEMBERS)
            others = [own for own in feature.children if own.kind not in terms.MEMBERS]
            kept += [replace(feature, children=members), *of_kinds(others, kinds)]
        else:
            below = of_kinds(feature.children, kinds)
            has_transcripts = is_gene and any(own.cds for own in below)
            kept += [replace(feature, children=tuple(below))] if has_transcripts else below
    return kept


def flat(features: Collection[Feature]) -> Iterator[Feature]:
    """A feature with blocks for each transcript, alignment or other thing, as BED shows them."""
    for feature in features:
        others = [own for own in feature.children if own.kind not in _PIECES]
        if gene := feature.cds:
            coding = feature.children[-1]
            name = feature.name if gene.locus else coding.name.removesuffix(".cds")
            shown = gene.exons or tuple(sorted(gene.parts))
            yield Feature(
                feature.kind,
                name,
                feature.strand,
                shown,
                score=feature.score,
                program=feature.program,
                thick=(gene.left, gene.right),
                cds=gene,
            )
            others += coding.children
        else:
            blocks = [own.blocks[0] for own in feature.children if own.kind in _BLOCKS]
            if blocks or not (others and feature.kind in terms.GENES):
                yield replace(feature, blocks=merged(blocks or feature.blocks))
        if others:
            yield from flat(others)


def format_gff3(drawn: list[Drawn]) -> bytes:
    return gff3.format_features(
        (own.sequence, [*own.features, *_past_the_origin(own)]) for own in drawn
    )


def _past_the_origin(drawn: Drawn) -> Iterator[Feature]:
    """GFF3 lets a feature run on past the end of a circle, but browsers do not bring it round."""
    size = len(drawn.sequence)
    for feature in flat([own for own in drawn.features if own.right > size]):
        for start, end in feature.blocks:
            if end > size:
                yield Feature(
                    ODD_CDS if feature.cds else "sequence_feature",
                    "",
                    feature.strand,
                    ((max(start - size, 0), end - size),),
                    score=feature.score,
                    program=feature.program,
                    attributes={"Name": (feature.name,), CONTINUED: (feature.name,)},
                )
