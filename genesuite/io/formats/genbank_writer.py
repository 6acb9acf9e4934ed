"""Writing GenBank and EMBL flat files, through Biopython."""

import io
import itertools
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from genesuite.genes.gene import Annotation
from genesuite.genes.sequence import Sequence
from genesuite.io.formats.flat_sequence import embl_lines, genbank_lines
from genesuite.io.formats.insdc import InsdcFeature, Location, Qualifier, event_qualifiers

QUALIFIER_WIDTH = 59  # letters in a line, as Biopython writes it


def format_genbank(annotations: Iterable[Annotation], source: str) -> bytes:
    """A gene finder's calls: a gene and a CDS feature for each, with its scores in a note."""
    return b"".join(format_flat_file(own.sequence, _calls(own, source)) for own in annotations)


def _calls(annotation: Annotation, source: str) -> Iterator[InsdcFeature]:
    for name, gene in annotation.named_genes():
        probability = None if gene.probability is None else f"{gene.probability:.3f}"
        notes = {"probability": probability, "frameshift": gene.frameshift, **gene.attributes}
        notes.pop("transl_except", None)
        stated = "; ".join(f"{key}={value}" for key, value in notes.items() if value)
        qualifiers: list[Qualifier] = [
            ("locus_tag", name),
            ("inference", f"ab initio prediction:{source}"),
            *event_qualifiers(gene, len(annotation.sequence)),
            *([("note", stated)] if stated else []),
            ("codon_start", str(gene.phase + 1)),
            ("transl_table", str(gene.table or annotation.code.table)),
            ("translation", gene.protein(annotation.sequence, annotation.code)),
        ]
        location = Location.of(gene)
        whole = location._replace(parts=((gene.left, gene.right),))
        yield InsdcFeature("gene", whole, [("locus_tag", name)])
        yield InsdcFeature("CDS", location, qualifiers)


def format_flat_file(
    sequence: Sequence,
    features: Iterable[InsdcFeature],
    form: str = "genbank",
    organism: str | None = None,
    molecule: str = "DNA",
) -> bytes:
    """One record. `form` is genbank or embl, and `molecule` a value of /mol_type."""
    from Bio import BiopythonWarning, SeqIO
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

    record = SeqRecord(Seq(None, len(sequence)), sequence.name, sequence.name, sequence.name)
    record.annotations["molecule_type"] = molecule.split()[-1]
    if form == "embl":  # Biopython would take the end of a name such as cov_9.5 for a version
        record.id = "XXX"
        record.annotations |= {"accession": sequence.name, "molecule_type": molecule}
    record.annotations["topology"] = "circular" if sequence.circular else "linear"
    if organism:
        record.annotations |= {"source": organism, "organism": organism}
    record.features = [_feature(feature, len(sequence)) for feature in features]
    text = io.StringIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", BiopythonWarning)  # that a long id widens its line
        SeqIO.write(record, text, form)
    # Without bases, the record ends with the first line of its sequence and with //.
    written = text.getvalue().rsplit("\n", 3)[0] + "\n"
    if form == "embl":  # ENA knows a submitted sequence by this line, which Biopython lacks
        written = written.replace("\nDE   ", f"\nAC * _{sequence.name}\nXX\nDE   ", 1)
        bases = embl_lines(sequence.letters, is_dna="DNA" in molecule)
    else:
        bases = genbank_lines(sequence.letters)
    return b"".join([written.encode(errors="surrogateescape"), bases, b"//\n"])


def _feature(feature: InsdcFeature, size: int) -> Any:
    from Bio.SeqFeature import SeqFeature

    qualifiers: dict[str, list[str | None]] = {}
    for name, value in feature.qualifiers:
        text = _with_breaks(value) if value and name == "translation" else value
        qualifiers.setdefault(name, []).append(text)
    return SeqFeature(_location(feature.location, size), feature.key, qualifiers=qualifiers)


def _with_breaks(protein: str) -> str:
    """With a space where each line ends. Biopython breaks there, and is slow to find none."""
    ends = range(QUALIFIER_WIDTH - len('/translation="'), len(protein), QUALIFIER_WIDTH)
    return " ".join(protein[a:b] for a, b in itertools.pairwise([0, *ends, len(protein)]))


def _location(location: Location, size: int) -> Any:
    from Bio.SeqFeature import AfterPosition, BeforePosition, CompoundLocation, SimpleLocation

    spans, strand = [list(part) for part in location.on_circle(size)], location.strand
    if location.open_left:
        spans[0][0] = BeforePosition(spans[0][0])
    if location.open_right:
        spans[-1][1] = AfterPosition(spans[-1][1])
    pieces = [SimpleLocation(start, end, strand) for start, end in spans[::strand]]
    return CompoundLocation(pieces) if len(pieces) > 1 else pieces[0]
