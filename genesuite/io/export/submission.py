"""The files for NCBI and ENA: a feature table with its FASTA, and flat files."""

import itertools
import re
from dataclasses import dataclass

from genesuite.errors import InputError
from genesuite.io.export.insdc import Describer
from genesuite.io.export.products import plain_text
from genesuite.io.export.records import Record
from genesuite.io.formats.fasta import wrapped
from genesuite.io.formats.feature_table import format_feature_table
from genesuite.io.formats.genbank_writer import format_flat_file
from genesuite.io.formats.insdc import InsdcFeature, Location, Qualifier
from genesuite.io.text import to_bytes

LONGEST_NAME = 50  # letters of a sequence ID at NCBI
UNIDENTIFIED = "unidentified"  # the INSDC's organism name for that case
_NAME = re.compile(rf"[\w.:*#-]{{1,{LONGEST_NAME}}}", re.ASCII)


@dataclass(frozen=True)
class Source:
    """What was sequenced."""

    organism: str | None
    molecule: str  # a value of /mol_type

    @property
    def species(self) -> str:
        """As a flat file names the organism."""
        return plain_text(self.organism or UNIDENTIFIED)


def format_tbl(records: list[Record], database: str) -> bytes:
    _check_names(records)
    describer, numbers = Describer(database), itertools.count(1)
    return format_feature_table((r.sequence, describer.features(r, numbers)) for r in records)


def format_fsa(records: list[Record], source: Source) -> bytes:
    """The genome, with what table2asn takes from its headers and not from the feature table."""
    _check_names(records)
    lines = []
    for record in records:
        modifiers = {
            "organism": source.organism and plain_text(source.organism),
            "moltype": source.molecule,
            "gcode": record.code.table,
            "topology": record.sequence.circular and "circular",
        }
        stated = (f"[{key}={value}]" for key, value in modifiers.items() if value)
        lines += [
            " ".join([f">{record.sequence.name}", *stated]),
            *wrapped(record.sequence.letters),
        ]
    return to_bytes(lines)


def flat_features(records: list[Record], source: Source) -> list[list[InsdcFeature]]:
    """Those of each record, which GenBank and EMBL share."""
    describer, numbers = Describer(database=None), itertools.count(1)
    stated: list[Qualifier] = [("organism", source.species), ("mol_type", source.molecule)]
    return [
        [
            InsdcFeature("source", Location(1, ((0, len(record.sequence)),)), stated),
            *describer.features(record, numbers),
        ]
        for record in records
    ]


def format_flat(
    records: list[Record], features: list[list[InsdcFeature]], source: Source, form: str
) -> bytes:
    """`form` is genbank or embl."""
    if form == "embl":
        _check_names(records)
    return b"".join(
        format_flat_file(record.sequence, own, form, source.species, source.molecule)
        for record, own in zip(records, features, strict=True)
    )


def _check_names(records: list[Record]) -> None:
    for record in records:
        if not _NAME.fullmatch(record.sequence.name):
            raise InputError(
                f"the sequence name {record.sequence.name} cannot be submitted; rename it in both "
                f"files, to at most {LONGEST_NAME} letters, digits and _ . : * # -"
            )
