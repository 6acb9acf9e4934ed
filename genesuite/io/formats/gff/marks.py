"""What other programs state about a gene or a sequence, however they spell it."""

from typing import NamedTuple

from genesuite.io.formats.gff.linking import Group
from genesuite.io.formats.gff.rows import Row
from genesuite.io.formats.locations import overlapping

_NO = "false", "no", "n", "0"
_BIOTYPES = "biotype", "gene_biotype", "gene_type", "transcript_biotype", "transcript_type"
# By attribute, the gene's note that it gives. Of two for one note, the later wins.
_NOTES = {
    "product": "product",
    "gene_name": "gene",
    "gene": "gene",
    "locus_tag": "locus_tag",
    "protein_id": "protein_id",
}


class OpenEnds(NamedTuple):
    start: bool
    end: bool
    somewhere: bool  # the file says that the gene is partial, but not at which end


_WHOLE = OpenEnds(start=False, end=False, somewhere=False)


def is_circular(rows: list[Row]) -> bool:
    for row in rows:
        if "ircular" in row.text:
            stated = row.tag("Is_circular", "is_circular", "circular") or "no"
            if stated.lower() not in _NO or row.tag("topology") == "circular":
                return True
    return False


def is_pseudogene(group: Group) -> bool:
    for row in group.lineage():
        if row.kind.startswith("pseudogen"):
            return True
        if "seudo" in row.text:
            if (row.tag("pseudo", "pseudogene", "Pseudo", "is_pseudo") or "no").lower() not in _NO:
                return True
            if any((row.tag(key) or "").endswith("pseudogene") for key in _BIOTYPES):
                return True
    return False


def is_broken(group: Group) -> bool:
    """Liftoff's word for a model that has lost its start, its stop or its frame."""
    return "valid_ORF=False" in " ".join([row.text for row in group.lineage()])


def oddity(group: Group) -> str | None:
    """Why the group cannot be a gene or an alignment on one strand of its sequence, if so."""
    rows = group.cds or group.members or group.heads
    for row in rows:
        if row.fault:
            return row.fault
        if row.strand != rows[0].strand:
            return "lies on both strands"
    if rows[0].is_trans_spliced or group.first.is_trans_spliced:
        return "is trans-spliced"
    if len(rows) > 1 and rows[0].kind == "CDS" and overlapping({row.part for row in rows}):
        return "has parts that overlap"
    return None


def open_ends(group: Group) -> OpenEnds:
    """The ends that a CDS lacks. A transcript's ranges are about its UTRs, and do not count."""
    cds = group.cds
    text = "".join([row.text for row in cds + group.heads])
    if not ("partial" in text or "_range" in text or "_NF" in text or "internal" in text):
        return _WHOLE
    left = any(row.tag("start_range", "is_fmin_partial") for row in cds)
    right = any(row.tag("end_range", "is_fmax_partial") for row in cds)
    stated = (cds[0].tag("partial") or "no").lower()
    if stated in ("00", "01", "10", "11"):  # Prodigal's and GeneMarkS's, from left to right
        left, right, stated = stated[0] == "1", stated[1] == "1", "no"
    start, end = (left, right)[:: cds[0].strand]
    somewhere = stated not in _NO
    for row in cds[:1] + group.heads[:1]:
        words = " ".join(row.values("tag") + row.values("partial") + row.values("Name"))
        is_internal = "type:internal" in words  # TransDecoder's
        start |= is_internal or any(x in words for x in ("cds_start_NF", "5prime_partial"))
        end |= is_internal or any(x in words for x in ("cds_end_NF", "3prime_partial"))
        somewhere |= (row.tag("partial") or "no").lower() not in (*_NO, "00")
    return OpenEnds(start, end, somewhere=somewhere and not (start or end))


def notes(group: Group) -> dict[str, str]:
    """What the gene is called and what it makes, from its CDS or else the rows above."""
    rows = group.lineage()
    stated: dict[str, tuple[str, ...]] = {}
    for row in reversed(rows):
        stated |= row.attributes
    found = {note: ",".join(stated[key]) for key, note in _NOTES.items() if key in stated}
    if "gene" not in found and rows[-1].kind == "gene":
        name = rows[-1].tag("Name")
        if name and name not in (rows[-1].tag("ID"), found.get("locus_tag")):
            found["gene"] = name
    return found
