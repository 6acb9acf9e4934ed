"""All the features of an annotation, coding or not, as trees that keep their IDs and attributes."""

import re
from dataclasses import replace
from functools import lru_cache

from genesuite.genes.feature import Attributes, Feature
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import Sequence
from genesuite.intervals import merged
from genesuite.io.formats.gene_features import transcript_feature
from genesuite.io.formats.gff import marks, terms
from genesuite.io.formats.gff.genes import GeneBuilder
from genesuite.io.formats.gff.groups import groups
from genesuite.io.formats.gff.linking import Group
from genesuite.io.formats.gff.rows import Row
from genesuite.io.formats.qualifiers import attribute_values

CONTINUED = "continues"  # the attribute of a row that only draws a feature past the origin
ODD_CDS = "CDS_region"  # the type for coding rows that make no valid CDS
_RESERVED = {"Name", "Alias", "Note", "Dbxref", "Ontology_term", "Derives_from", "Target", "Gap"}
_STRUCTURAL = {"ID", "Parent", "Is_circular", "part"}  # these are written afresh
_TARGET = re.compile(r"\S+ (\d{1,18}) (\d{1,18})(?: [+-])?")
_TRANSCRIBED = {"exon", *terms.UTRS}
_OF_CDS_ALONE = "exception", "transl_table", "exon_number"
_OF_ENDS = "partial", "start_range", "end_range"


def trees(rows: list[Row], sequence: Sequence, builder: GeneBuilder) -> list[Feature]:
    """The features of one sequence that have no parent."""
    found = groups([row for row in rows if not row.tag(CONTINUED)], sequence, builder.code)
    built = {group: _features(group, sequence, builder) for group in found}
    tops: list[Feature] = []
    unstated_genes: dict[str, Feature] = {}
    for group, features in built.items():
        parent = _holder(built[group.parent], group) if group.parent else None
        for feature in features:
            is_transcript = feature.kind not in terms.GENES and bool(feature.children)
            name = feature.cds.locus if feature.cds else is_transcript and group.gene
            if not parent and name:
                if name not in unstated_genes:
                    unstated_genes[name] = _gene_above(name, group, feature)
                    tops.append(unstated_genes[name])
                parent = unstated_genes[name]
            if parent:
                parent.children += (feature,)
            else:
                tops.append(feature)
    for feature in tops:
        _arrange(feature)
    return tops


def _features(group: Group, sequence: Sequence, builder: GeneBuilder) -> list[Feature]:
    first = group.first
    if group.cds:
        if gene := builder.gene(group, sequence):
            return [_coding(group, gene, len(sequence))]
    elif fault := next((row.fault for row in group.heads + group.members if row.fault), None):
        builder.skipped.add(group.describe(), fault)
    if first.kind in terms.WHOLE_SEQUENCES and first.part == (0, len(sequence)):
        return []
    heads, members = (
        [_of_row(row) for row in rows if _is_placed(row, sequence)]
        for rows in (group.heads, group.members)
    )
    if heads:
        top = replace(heads[0], name=group.name, children=tuple(members))
        if len(heads) > 1 and terms.is_match(top.kind):
            top.children += tuple(replace(part, kind="match_part", name="") for part in heads)
            top.attributes = _shared(group.heads)
        else:
            top.blocks = tuple(sorted(head.blocks[0] for head in heads))
        return [top]
    if len(members) < 2 and not (group.gene and group.rows("exon")):
        return members
    kind = "match" if first.kind == "match_part" else "transcript"
    top = _of_row(first, kind=kind, name=group.name, attributes=_shared(group.members))
    return [replace(top, blocks=members[0].blocks, children=tuple(members))] if members else []


def _is_placed(row: Row, sequence: Sequence) -> bool:
    """An odd row is still drawn, if it has a place."""
    return row.part[0] < row.part[1] and not (row.fault and row.part[1] > len(sequence))


def _of_row(
    row: Row, kind: str | None = None, name: str | None = None, attributes: Attributes | None = None
) -> Feature:
    return Feature(
        kind or (ODD_CDS if row.kind == "CDS" else row.kind),
        (row.tag("ID") or "") if name is None else name,
        row.strand,
        (row.part,),
        score=row.score,
        program=row.label,
        attributes=_attributes(row) if attributes is None else attributes,
    )


def _coding(group: Group, gene: Gene, size: int) -> Feature:
    """The transcript as our writers lay it out, with the file's IDs, scores and attributes."""
    cds, head = group.cds, group.head
    transcribed = [row for row in group.members if row.kind in _TRANSCRIBED and not row.fault]
    if transcribed:
        exons = merged([*(row.part for row in transcribed), *gene.parts])
        locus = gene.locus or group.name or None
        gene = replace(gene, exons=exons if exons[-1][1] <= size else (), locus=locus)
    if marks.is_pseudogene(group):
        gene = gene.noting(pseudo="true")
    needs_transcript = group.is_gene and gene.locus is not None
    name = group.name if head else group.name.removesuffix(".cds")
    if name and needs_transcript:
        name += ".t1"
    table = cds[0].tag("transl_table") or ""
    # The file's own attributes are restated below, so those made from them are left out.
    bare = Gene(
        gene.strand,
        gene.parts,
        phase=gene.phase,
        partial_start=gene.partial_start,
        partial_end=gene.partial_end,
        probability=gene.probability,
        events=gene.events,
        locus=gene.locus,
        exons=gene.exons,
    )
    top = transcript_feature(
        name,
        bare,
        table=int(table) if table.isdecimal() and len(table) < 3 else None,
        program=cds[0].label,
    )
    top.cds = gene
    *exon_features, coding = top.children
    if not name:  # its children will be named after the ID that it gets
        for child in top.children:
            child.name = ""
    _restate_cds(coding, cds, gene, transcript=name)
    stated_exons = {row.part: row for row in transcribed if row.kind == "exon"}
    for exon in exon_features:
        if row := stated_exons.get(exon.blocks[0]):
            exon.name, exon.score = row.tag("ID") or exon.name, row.score
            exon.attributes = _attributes(row)
    utrs = [_of_row(row) for row in transcribed if row.kind != "exon" and gene.exons]
    top.children = (*exon_features, *utrs, coding)

    if not head:
        inherited = {k: v for k, v in coding.attributes.items() if k not in _OF_CDS_ALONE}
        top.attributes = {**inherited, **top.attributes}
    elif needs_transcript:
        return replace(_of_row(head, name=group.name), children=(top,))
    else:
        stated = _attributes(head)
        top.attributes = stated | {k: v for k, v in top.attributes.items() if k not in stated}
        top.score, top.program = head.score, head.label
        top.kind = top.kind if head.kind in terms.TRANSCRIPTS else head.kind
        if not gene.exons and len(group.heads) == 1 and not head.fault and gene.right <= size:
            top.blocks = (head.part,)
    return top


def _restate_cds(coding: Feature, rows: list[Row], gene: Gene, transcript: str) -> None:
    """Give a CDS its rows' ID and attributes. Open ends are marked in NCBI's way."""
    stated = _shared(rows)
    if gene.partial_start or gene.partial_end:
        stated = {k: v for k, v in stated.items() if k not in _OF_ENDS or k in coding.attributes}
    attributes = {**stated, **coding.attributes}
    if "exception" in stated:
        attributes["exception"] = stated["exception"]
    if "transl_except" in stated:  # which may have more kinds than a gene's events
        text = ",".join(stated["transl_except"])
        attributes["transl_except"] = attribute_values("transl_except", text)
    if "pseudo" in gene.notes:
        attributes["pseudo"] = ("true",)
    coding.attributes, coding.score = attributes, rows[0].score
    own, *others = {row.tag("ID") for row in rows}
    if own and not others and own != transcript:
        coding.name = own


def _gene_above(name: str, group: Group, transcript: Feature) -> Feature:
    """For a file without gene rows. GTF repeats the gene's attributes on every row."""
    stated = {k: v for k, v in _attributes(group.first).items() if k.startswith("gene_")}
    if "gene_name" in stated:
        stated = {"Name": stated["gene_name"], **stated}
    if transcript.cds and transcript.cds.partial:
        stated["partial"] = ("true",)
    return Feature(
        "gene",
        name + ".gene" * (name == transcript.name),
        transcript.strand,
        transcript.blocks,
        score=transcript.score,
        program=transcript.program,
        attributes=stated,
    )


def _holder(features: list[Feature], child: Group) -> Feature | None:
    """Of a parent group's features, the one that the child names: its CDS, or else the first."""
    if not (features and child.parent and child.parent.cds):
        return features[0] if features else None
    named = child.first.tag("Parent")
    coding = (own.children[-1] for own in features[0].walk() if own.cds)
    return next((own for own in coding if own.kind == "CDS" and own.name == named), features[0])


def _arrange(feature: Feature) -> None:
    """Widen parents to hold their children, and put each CDS last among its siblings."""
    children = feature.children
    for child in children:
        if child.children:
            _arrange(child)
    if len(children) > 1 and feature.cds:
        feature.children = tuple(sorted(children, key=lambda child: child.kind == "CDS"))
    elif len(children) > 1 and all(child.cds for child in children):
        feature.children = tuple(sorted(children, key=lambda own: (len(own.name), own.name)))
    if children and len(feature.blocks) == 1 and feature.kind != "CDS":
        blocks = [block for own in (feature, *children) for block in own.blocks]
        feature.blocks = ((min(blocks)[0], max([end for _, end in blocks])),)


def _shared(rows: list[Row]) -> dict[str, tuple[str, ...]]:
    """The attributes on which the rows of one feature do not differ."""
    found = _attributes(rows[0])
    for row in rows[1:]:
        if row.text != rows[0].text:
            own = _attributes(row)
            found = {key: values for key, values in found.items() if own.get(key, values) == values}
    return found


def _attributes(row: Row) -> dict[str, tuple[str, ...]]:
    stated = row.attributes
    is_gtf = "ID" not in stated and "Parent" not in stated
    found = {}
    for key, values in stated.items():
        if key in _STRUCTURAL or (is_gtf and key in ("gene_id", "transcript_id")):
            continue
        found["target" if key == "Target" and not _is_target(values) else _spelt(key)] = values
    if "gene_name" in found and row.kind in terms.GENES:
        found.setdefault("Name", found["gene_name"])
    return found


@lru_cache(maxsize=1024)
def _spelt(key: str) -> str:
    """GFF3 reserves names with a capital, so the others lose theirs."""
    return key if key in _RESERVED else re.sub(r"[^\w.:-]+", "_", key).lower() or "_"


def _is_target(values: tuple[str, ...]) -> bool:
    ranges = [_TARGET.fullmatch(value) for value in values]
    return all(own and 0 < int(own[1]) <= int(own[2]) for own in ranges)
