"""A made-up species for te-classify's tests. Run as a module to write test-data/te_*."""

import gzip
import itertools
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from genesuite.genes.sequence import reverse_complement

CODONS = list(map("".join, itertools.product("ACGT", repeat=3)))
SENSE = [codon for codon in CODONS if codon not in ("TAA", "TAG", "TGA")]
ORDERS = {"LTR/Gypsy": "class1", "LINE/L1": "class1", "DNA/hAT": "class2", "RC/Helitron": "class2"}
_STYLES = np.random.default_rng(0)
# Each class has its own codon usage and its own chain for non-coding DNA; orders differ less.
_CLASSES = {
    k: (_STYLES.normal(size=61), _STYLES.normal(size=(4, 4))) for k in ("gene", "class1", "class2")
}
STYLES = {
    kind: [np.exp(0.5 * own + 0.25 * _STYLES.normal(size=own.shape)) for own in _CLASSES[label]]
    for kind, label in {"gene": "gene", **ORDERS}.items()
}


def plain(rng, kind, size):
    chain = np.cumsum(STYLES[kind][1] / STYLES[kind][1].sum(axis=1, keepdims=True), axis=1).tolist()
    base, letters = 0, []
    for draw in rng.random(size).tolist():
        base = sum(draw > bound for bound in chain[base][:3])
        letters.append("ACGT"[base])
    return "".join(letters)


def orf(rng, kind, codons):
    usage = STYLES[kind][0]
    return "ATG" + "".join(rng.choice(SENSE, codons, p=usage / usage.sum())) + "TAA"


def element(rng, kind):
    """Its letters, and the start and end of its ORF."""
    left, right = plain(rng, kind, 150) + "TAA", plain(rng, kind, 150)
    if kind.startswith("LTR"):
        end = "TG" + plain(rng, kind, 100) + "CA"
        left, right = end + left, right + end
    elif kind.startswith("DNA"):
        end = plain(rng, kind, 20)
        left, right = end + left, right + reverse_complement(end)
    coding = orf(rng, kind, rng.integers(250, 400))
    return left + coding + right, (len(left), len(left) + len(coding))


def gene(rng):
    """Its letters from start to stop codon, and its exons."""
    coding = orf(rng, "gene", rng.integers(150, 300))
    cuts = [0, rng.integers(50, 200), rng.integers(250, 400), len(coding)]
    letters, exons = "", []
    for start, end in itertools.pairwise(cuts):
        if start:
            letters += "GTAAGT" + plain(rng, "gene", rng.integers(50, 150)) + "TTTCAG"
        exons.append((len(letters), len(letters) + end - start))
        letters += coding[start:end]
    return letters, exons


def fasta(records):
    return "".join(f">{name}\n{letters}\n" for name, letters in records.items())


def write(folder):
    from genesuite.cli.te_classify import main

    rng = np.random.default_rng(1)
    library = {
        f"{kind.split('/')[1]}{n}#{kind}": element(rng, kind)[0]
        for kind in ORDERS
        for n in range(6)
    }
    genome, rows, copies = "", ["##gff-version 3"], []
    for n in range(48):
        genome += plain(rng, "gene", 400)
        (letters, exons), strand, at = gene(rng), "+-"[n % 2], len(genome)
        phases = [-sum(b - a for a, b in exons[:k]) % 3 for k in range(3)]
        if strand == "-":
            letters = reverse_complement(letters)
            exons = [(len(letters) - b, len(letters) - a) for a, b in exons]
        rows.append(f"chr1\t.\tmRNA\t{at + 1}\t{at + len(letters)}\t.\t{strand}\t.\tID=g{n}")
        for (a, b), phase in zip(exons, phases, strict=True):
            rows.append(f"chr1\t.\tCDS\t{at + a + 1}\t{at + b}\t.\t{strand}\t{phase}\tParent=g{n}")
        genome += letters
        if n % 6 == 2:  # four copies of the library's families, and four of new ones
            kind = list(ORDERS)[len(copies) % 4]
            name = f"{kind.split('/')[1]}{0 if len(copies) < 4 else 'New'}"
            letters = library.get(f"{name}#{kind}") or element(rng, kind)[0]
            genome += plain(rng, "gene", 400)
            copies.append(f"chr1\t{len(genome)}\t{len(genome) + len(letters)}\t{name}\n")
            genome += reverse_complement(letters) if len(copies) % 3 == 0 else letters
    others = {"sat#Satellite": "AATAACATAG" * 40, "trna#tRNA": plain(rng, "gene", 72)}
    unknown = {f"rnd{n}#Unknown": element(rng, kind)[0] for n, kind in enumerate(ORDERS)}
    unknown |= {"rnd_host#Unknown": gene(rng)[0]}
    texts = {
        "te_library.fa.gz": fasta(library | others | unknown),
        "te_genome.fa.gz": fasta({"chr1": genome}),
        "te_genes.gff3": "\n".join(rows) + "\n",
        "te_copies.bed": "".join(copies),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in texts.items():
            Path(scratch, name.removesuffix(".gz")).write_text(text)
        inputs = {"families": "library.fa", "genome": "genome.fa", "genes": "genes.gff3"}
        main(
            ["train", *(f"--{k}={scratch}/te_{v}" for k, v in inputs.items()), "-o", f"{scratch}/m"]
        )
        texts["te_model.json.gz"] = Path(scratch, "m").read_text()
        search = "blastn -query te_genome.fa -subject te_library.fa -outfmt 6 -evalue 1e-20"
        texts["te_hits.tsv"] = subprocess.check_output(search.split(), cwd=scratch, text=True)
    for name, text in texts.items():
        data = gzip.compress(text.encode(), mtime=0) if name.endswith(".gz") else text.encode()
        Path(folder, name).write_bytes(data)


if __name__ == "__main__":
    write(Path(__file__).parent.parent / "test-data")
