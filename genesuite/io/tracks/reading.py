"""Any file that the annotation or evidence readers know, as features on the genome."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from genesuite.errors import InputError, warn
from genesuite.genes.feature import Feature
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import Sequence
from genesuite.io.annotations import AnnotationFile, rows_by_sequence
from genesuite.io.formats import bed, detection
from genesuite.io.formats.genbank_features import GenbankFile
from genesuite.io.formats.gff.file import GffFile
from genesuite.io.formats.gff.genes import GeneBuilder
from genesuite.io.formats.gff3 import circle_id
from genesuite.io.ids import UniqueIds
from genesuite.io.names import match_names
from genesuite.io.sequences import checked
from genesuite.io.text import label, stream_lines
from genesuite.io.tracks import from_rows, from_tables


@dataclass(frozen=True, eq=False)
class Drawn:
    sequence: Sequence
    features: list[Feature]  # those without a parent, from left to right; no two share an ID


def read_features(
    path: str,
    code: GeneticCode,
    genome: list[Sequence] | None,
    circular: bool,
    with_notes: bool = True,
) -> list[Drawn]:
    """Without notes, the `cds` of a feature lacks its product and symbol; the feature has them."""
    source = label(path)
    form, lines = detection.detect(stream_lines(path), source)
    if form in (detection.GFF, detection.EMPTY, detection.GENBANK):
        file = (GenbankFile if form == detection.GENBANK else GffFile)(list(lines), source)
        genome = genome or checked(file.sequences(), source)
        builder = GeneBuilder(source, code, with_notes)
        drawn = list(_annotated(file, genome, builder, circular))
    elif genome is None:
        raise InputError(f"{source}: lacks sequence lengths; add the genome with --genome")
    else:
        drawn = list(_listed(form, lines, path, genome, code, circular))
    ids = UniqueIds()
    for own in drawn:
        own.features.sort(key=lambda feature: (feature.left, feature.right))
        _check_ends(own, source)
        _give_ids(own, ids)
    if not any(own.features for own in drawn):
        warn(f"{source}: holds no features")
    return drawn


def _annotated(
    file: AnnotationFile, genome: list[Sequence], builder: GeneBuilder, circular: bool
) -> Iterator[Drawn]:
    for sequence, rows in rows_by_sequence(file, genome, circular):
        yield Drawn(sequence, from_rows.trees(rows, sequence, builder))
    builder.skipped.warn("kept only the usable blocks of")


def _listed(
    form: str,
    lines: Iterable[str],
    path: str,
    genome: list[Sequence],
    code: GeneticCode,
    circular: bool,
) -> Iterator[Drawn]:
    if form == detection.BED:
        listed = from_tables.from_bed(bed.parse_bed(lines, label(path)))
    else:
        from genesuite.io.evidence.parsing import parse_sources  # slow to import

        listed = from_tables.from_evidence(parse_sources(form, lines, path, genome))
    names = match_names(list(listed), genome, label(path))
    for sequence in genome:
        own = (feature for name in names.get(sequence.name, []) for feature in listed[name])
        features = [from_tables.tree(feature, sequence, code) for feature in own]
        yield Drawn(replace(sequence, circular=True) if circular else sequence, features)


def _check_ends(drawn: Drawn, source: str) -> None:
    sequence, size = drawn.sequence, len(drawn.sequence)
    last = 2 * size if sequence.circular else size
    for feature in (own for top in drawn.features for own in top.walk()):
        if feature.right > last:
            raise InputError(
                f"{source}: {feature.name or feature.kind} ends at {feature.right}, past the "
                f"end of {sequence.name}, which has {size} bases; check that the "
                "files belong together, and mark a circular sequence as circular"
            )


def _give_ids(drawn: Drawn, ids: UniqueIds) -> None:
    """Keep the file's IDs, with a number where they repeat. Only a lone child may have none."""
    if drawn.sequence.circular:
        ids.take(circle_id(drawn.sequence))

    def name(feature: Feature, otherwise: str) -> None:
        stem = feature.name or otherwise
        if stem:
            suffix = ".cds" * stem.endswith(".cds")
            feature.name = ids.take(stem.removesuffix(suffix), suffix)
        for child in feature.children:
            needs_one = child.children or child.kind == "CDS" or len(child.blocks) > 1
            name(child, f"{feature.name}.{child.kind.lower()}" if needs_one else "")

    for number, feature in enumerate(drawn.features, 1):
        name(feature, f"{drawn.sequence.name}_f{number}")
