"""How assemblers and databases say, in a FASTA header, that a sequence is a circle."""

import re

_SPELLINGS = (
    # NCBI and Bakta
    r"\btopology\s*[=:]\s*\W?circular\b",
    # Unicycler, Dragonflye, Hybracter, metaMDBG, Canu's suggestCircular, myloasm's circular-yes
    r"(?<![a-z])(?<!non.)(?<!not.)(?:is|suggest)?circular(?:i[sz]ed)?\s*[=:_-]\s*\W?"
    r"(?:true|t|yes|y|1(?<=[=:]1))(?![a-z0-9])",
    # GetOrganelle, or the word alone. Within a description it may name a kind of virus or RNA.
    r"[(\[]circular[)\]]|^\S+\s+circular$",
    # metaviralSPAdes and SKESA
    r"^\S+_type_circular\b|^Contig_\d+_[\d.]+_Circ\b",
    # hifiasm and miniasm end a circle's name with c, and a line's with l
    r"^(?:s\d+\.|h\d)?[puac]?tg\d{6}c(?!\S)",
    # Raven
    r"\sXO:i:1\b",
)
_LINEAR = r"\btopology\s*[=:]\s*\W?linear\b|\bcircular=(?:false|no?)\b"
_HINT = re.compile(r"circ|tg\d|xo:")  # most headers have none, and this is quicker to find


def is_circular(header: str) -> bool:
    """A statement that it is linear overrules any other."""
    if not _HINT.search(header.lower()):
        return False
    is_stated = re.search("|".join(_SPELLINGS), header.strip(), re.IGNORECASE)
    return bool(is_stated) and not re.search(_LINEAR, header, re.IGNORECASE)
