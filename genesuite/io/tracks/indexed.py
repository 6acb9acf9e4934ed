"""The binary formats from which a browser reads only what it shows."""

import struct
from collections.abc import Mapping
from operator import itemgetter
from pathlib import Path

import numpy as np

from genesuite.errors import InputError
from genesuite.genes.sequence import N, Sequence, encode
from genesuite.intervals import runs
from genesuite.io.formats.bed import Line
from genesuite.io.formats.bigwig import check_names
from genesuite.io.outputs import scratch_folder

TABIX_LIMIT = 2**29  # bases; a longer sequence needs a CSI index
_LONGEST_TWO_BIT_ID = 255  # bytes
# JBrowse reads a comment to the end of its line.
_BED12 = """table bed12
"Features with blocks"
(
string chrom; "Sequence"
uint chromStart; "Start"
uint chromEnd; "End"
string name; "ID"
uint score; "From 0 to 1000"
char[1] strand; "Strand"
uint thickStart; "Start of the CDS"
uint thickEnd; "End of the CDS"
uint reserved; "Colour"
int blockCount; "Number of blocks"
int[blockCount] blockSizes; "Their lengths"
int[blockCount] chromStarts; "Their starts, from chromStart"
)"""


def bgzip_with_index(gff3: bytes, csi: bool) -> tuple[bytes, bytes]:
    import pysam

    with scratch_folder() as folder:
        plain, index = Path(folder, "track.gff3"), Path(folder, "index")
        plain.write_bytes(gff3)
        packed = pysam.tabix_index(str(plain), preset="gff", index=str(index), csi=csi)
        return Path(packed).read_bytes(), index.read_bytes()


def format_bigbed(rows: list[Line], sizes: Mapping[str, int]) -> bytes:
    import pybigtools

    check_names(sizes, "bigBed")
    if not rows:
        return _empty_bigbed()
    with scratch_folder() as folder:
        path = str(Path(folder, "track.bb"))
        values = (
            (*row[:3], row[3].encode(errors="replace").decode())
            for row in sorted(rows, key=itemgetter(0, 1))
        )
        pybigtools.open(path, "w").write(dict(sizes), values, autosql=_BED12)
        with pybigtools.open(path) as written:  # the library tells of failure only on reading
            if written.chroms().keys() != {row[0] for row in rows}:
                raise OSError("the bigBed file came out incomplete")
        return Path(path).read_bytes()


def _empty_bigbed() -> bytes:
    """The library cannot write this: a header, and two trees of one empty leaf each."""
    magic, schema, leaf = 0x8789F2EB, _BED12.encode() + b"\0", b"\1\0\0\0"
    names = struct.pack("<4I2Q", 0x78CA8C91, 1, 1, 8, 0, 0) + leaf
    summary_at = 64 + len(schema)
    names_at = summary_at + 40
    data_at = names_at + len(names)
    index = struct.pack("<2IQ4IQ2I", 0x2468ACE0, 1, 0, 0, 0, 0, 0, data_at + 8, 1, 0) + leaf
    offsets = names_at, data_at, data_at + 8, 12, 12, 64, summary_at
    head = struct.pack("<I2H3Q2H2QIQ", magic, 4, 0, *offsets, 0, 0)
    return head + schema + bytes(40) + names + bytes(8) + index + head[:4]


def format_two_bit(sequences: list[Sequence]) -> bytes:
    """UCSC's format for a genome. Version 1 has the wide offsets that one over 4 GB needs."""
    for sequence in sequences:
        if not sequence.name.isprintable() or len(sequence.name.encode()) > _LONGEST_TWO_BIT_ID:
            raise InputError(
                f"a hub's 2bit genome cannot hold the id {sequence.name[:40]!r}; give ids of at "
                f"most {_LONGEST_TWO_BIT_ID} plain letters, or use --hub-assembly"
            )
    records = list(map(_two_bit_record, sequences))
    names = [sequence.name.encode() for sequence in sequences]
    wide = sum(map(len, records)) > 4e9
    offset = 16 + sum(len(name) + (9 if wide else 5) for name in names)
    parts = [struct.pack("<4I", 0x1A412743, wide, len(names), 0)]
    for name, record in zip(names, records, strict=True):
        parts.append(bytes([len(name)]) + name + struct.pack("<Q" if wide else "<I", offset))
        offset += len(record)
    return b"".join(parts + records)


def _two_bit_record(sequence: Sequence) -> bytes:
    bases = encode(sequence.letters)
    starts, ends = runs(bases == N)
    head = np.concatenate([[len(bases), len(starts)], starts, ends - starts, [0, 0]])
    codes = np.pad(np.array([2, 1, 3, 0, 0], dtype=np.uint8)[bases], (0, -len(bases) % 4))
    packed = codes[::4] << 6 | codes[1::4] << 4 | codes[2::4] << 2 | codes[3::4]
    return head.astype("<u4").tobytes() + bytes(packed)
