"""From the title of a database protein to a name by the rules of NCBI's annotation guides."""

import re
import unicodedata
from functools import cache, lru_cache

from genesuite.io.export.records import HYPOTHETICAL

LONGEST_NAME = 100  # letters; NCBI queries longer ones, which are descriptions
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")

_Rules = list[tuple[str, str]]  # a pattern and what replaces it, applied in order

# What each database puts around the name.
_WRAPPING: _Rules = [
    (r"^(?:[a-z]{2,3}\|\S+|[A-Z]{2,3}_?\d{5,}\.\d+|UniRef\d+_\w+) ", ""),  # its ID, in another form
    (r"(<>|\x01| >\S+ ).*", ""),  # further titles of the same sequence
    (r".*\[(?:protein|product)=(.*?)\](?: \[.*|$)", r"\1"),  # NCBI's CDS files, and ours
    (r"^\[\w+=.*", ""),
    (r"^(?:pep|cds) \S+:\S+ (?:.*description:(.*)|.*)", r"\1"),  # Ensembl
    (r"^[^~]*~~~[^~]*~~~([^~]*).*", r"\1"),  # Prokka
    (r"^# \d+ # .*|^\| .*", ""),  # Prodigal and TAIR, which give no name there
    (r" (?:OS=|n=\d+ Tax=).*", ""),  # UniProt and UniRef
    (r"^(?:Rec|Sub)Name: Full=|^Chain \w+, ", ""),
    (r"(?:^| )\[(?:[^][]|\[[^][]*\])*\]$", ""),  # the organism
    (r"^(?:(?:MULTISPECIES|PREDICTED|LOW QUALITY PROTEIN|UNVERIFIED|MAG|TPA\w*|MAG TPA): *)+", ""),
]
_UNINFORMATIVE = re.compile(
    r"hypothetical|uncharacteri[sz]ed|unknown|unnamed|unidentified|pseudogene|frameshift\b"
    r"|^(?:(?:putative|conserved|expressed|novel|gene|protein|peptide|product|factor|cds|orf)"
    r"\b[ -]?)*$"
    r"|^(?:putative |protein )?(?:orf[ _-]?\w{0,5}|C\w{1,2}orf\d+|KIAA\d+|CG\d+|\d[\d.]*)"
    r"(?: protein)?$"
    r"|^(?:involved in|required for|contains|related to|no significant)\b",
    re.IGNORECASE,
)
_NOMENCLATURE: _Rules = [
    (r";.*| @ .*| => .*|(?<=\w{4})\. .*", ""),  # comments and second functions
    (r"(?i) \(((?:subunit|chain) \w+|[\w -]+ (?:subunit|chain)|ATP-binding protein)\)$", r" \1"),
    (r"(?: \([^()]* [^()]*\))(?: \([^()]*\))*$", ""),  # other names, remarks and organisms
    (r"(?i)^(?:fragment|part|remnant) of ", ""),
    (r"(?i),? *\(?\bEC[ :]?\d+\.[\d.n-]+\)?|\(TC [^)]*\)", ""),
    (r"(?i),? *\(?\b(?:partial|fragments?|truncated|precursor)\b\)?", ""),
    (r"(?i) \((?:plasmid|chloroplast|mitochondrion|plastid)\)|,? isoform \S+", ""),
    (r"(?i), (?:chloroplastic|mitochondrial|contains|interacts|facilitates)\b.*", ""),
    (r"(?i),? (?:\w+ly )?(?:required for|involved in|clustered with|similar to) .*", ""),
    (r"(?i)\(?\b\d[\d.]*[ -]?kda?\b\)?", ""),
    (r"\b(?!DUF|UPF|IS|PF|COG|TIGR)(?:[A-Za-z]\w*_\d{3,}|[A-Za-z]{2,4}\d{4,}|At\dg\d{5})\w*", ""),
    (
        r"(?i)\b(?:\w*orf[ _-]?\d{3}|(?!UPF)[a-z]{2,5}0\d\d)\w?\b(?!-like)",
        "",
    ),  # a virus's gene numbers
    (r"(?i)^(.*), (?:putative|probable)$", r"putative \1"),
    (r"(?i)\b(?:probable|possible|potential|predicted|likely)\b", "putative"),
    (r"(?i)^(?:similar to|(?:homo|ortho)log(?:ue|ous)? (?:of|to)) (.*)", r"\1-like"),
    (
        r"(?i)(?: protein)?[ -](?:homo|ortho|para)log(?:ue)?s?\b(?: protein)?(?: \w\w?$)?",
        "-like protein",
    ),
    (r"(?i) or related \w+$|[ -]related$", "-like"),
    (r"(?i)\b(domain|repeat|motif)s\b", r"\1"),
    (r"(?i)^(?!.*protein)(.*\b(?:domain|repeat|motif))(?:[ -]containing)?$", r"\1-containing"),
    (r"(?i)^(?!.*protein)([^,]*(?:family|fold|-like|binding|-containing))$", r"\1 protein"),
    (r"(?i) (?:gene|cds)$", " protein"),
    (r"(?i)\bproteins?(?: proteins?)*\b", "protein"),
    (r"(?i)\b(h)aem\b", r"\1eme"),
    (r"(?i)\b(h)aem(?=[aeio])", r"\1em"),
    (r"(?i)(s)ulph", r"\1ulf"),
    (r"(?i)(tum|col)our", r"\1or"),
    (r"(?i)(fib|cent)re\b", r"\1er"),
    (r"(?<=[a-z]{3})is(ation|ing|ed)\b", r"iz\1"),
    (r"(?i)(signal)ling", r"\1ing"),
]
_LITTER = re.compile(r"\(\s*\)|\[\s*\]|^[\s,.:/'=@+-]+|[\s,.:/_-]+$|\s(?=[\s,)])")
# In a title that is all capitals, the words that are too long or too common to be symbols.
_SHOUTED_WORD = re.compile(r"\b(?:[A-Z]{5,}|ACID|ACYL|AND|BETA|CELL|HEAT|IRON|LIKE|OF|TYPE|ZINC)\b")
# A capital only because it begins the title, unlike those of DNA, RecA, Ras or Holliday.
_ORDINARY_WORD = re.compile(
    r"(?!Holliday|Rieske|Golgi)(?:[A-Z][a-z]{4,}|Zinc|Iron|Heat|Cell|Acyl)\b"
)


def product_name(title: str) -> str:
    """A title without its leading ID gives a name, or else `hypothetical protein`."""
    name = _rewritten(" ".join(title.split()), _WRAPPING)
    name = _tidied(plain_text(name))
    if _UNINFORMATIVE.search(name):
        return HYPOTHETICAL
    if len(_SHOUTED_WORD.findall(name)) > 1 and not re.search("[a-z]{3}", name):
        name = _SHOUTED_WORD.sub(lambda word: word[0].lower(), name)
    name = _rewritten(name, _NOMENCLATURE, tidy=True)
    is_balanced = all(name.count(one) == name.count(other) for one, other in ("()", "[]"))
    if _UNINFORMATIVE.search(name) or len(name) > LONGEST_NAME or not is_balanced:
        return HYPOTHETICAL
    if name.isupper() and " " not in name:  # a symbol alone, such as NS2
        return f"{name} protein"
    return name[0].lower() + name[1:] if _ORDINARY_WORD.match(name) else name


@lru_cache(maxsize=256)  # most qualifiers are the same for every gene
def plain_text(text: str) -> str:
    """On one line, in ASCII and without double quotes: Greek letters in full, and no accents."""
    if not text.isascii():
        text = "".join(map(_spelt_out, unicodedata.normalize("NFKD", text)))
    return " ".join(_CONTROL.sub(" ", text).replace('"', "'").split())


def _spelt_out(letter: str) -> str:
    if letter.isascii():
        return letter
    words = unicodedata.name(letter, "?").lower().split()
    if words[0] == "greek":
        return words[-1].replace("lamda", "lambda")
    return {"prime": "'", "dash": "-", "hyphen": "-"}.get(words[-1], "")


def _tidied(name: str) -> str:
    return _LITTER.sub("", _LITTER.sub("", name))


def _rewritten(text: str, rules: _Rules, tidy: bool = False) -> str:
    for pattern, replacement in rules:
        text, count = _compiled(pattern).subn(replacement, text)
        if count and tidy:
            text = _tidied(text)
    return text


_compiled = cache(re.compile)
