"""What `benchmarks.speed` times. Each function yields the rows of one table, and makes a row's
input only when its turn comes. Commands run in an empty folder, where their outputs go."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.datasets import tiling
from benchmarks.datasets.enlarged import Inputs
from benchmarks.timing import Command, measure
from genesuite.io.sequences import read_sequences

ECOLI = "bacteria/ecoli-k12.fna.gz"
RNA_VIRUSES = "rna-viruses/genomes.fasta.gz"
DNA_VIRUSES = "dsdna-viruses/genomes.gbk.gz"
SARBECOVIRUSES = "rna-viruses/alignments/sarbecovirus"
FLY = "transposons/dmelanogaster"
PAPER = "--method", "paper"
SARS_COV_2 = "--target", "NC_045512.2"
# orphos has no command on PyPI, only this function.
ORPHOS = """
import sys, orphos
path, mode, table = sys.argv[1:]
options = orphos.OrphosOptions(mode, "gff", translation_table=int(table), num_threads=1)
print(orphos.analyze_file(path, options).output)
"""


@dataclass(frozen=True)
class Row:
    """Our commands for one task, whose times are summed, and each peer's for the same task."""

    name: str
    ours: list[Command]
    peers: Mapping[str, list[Command]] = field(default_factory=dict)


Rows = Iterator[Row]


def row(name: str, *words: str | Path, peers: Mapping[str, Command] | None = None) -> Row:
    return Row(name, [words], {peer: [command] for peer, command in (peers or {}).items()})


def outputs(*options: str) -> list[str]:
    return [f"--{option}={option}.out" for option in options]


def orphos(genome: Path, mode: str = "single", table: int = 11) -> Command:
    return "python", "-c", ORPHOS, genome, mode, str(table)


def prodigal(program: str, genome: Path, mode: str = "meta") -> Command:
    return program, "-p", mode, "-f", "gff", "-i", genome


def ssa(inputs: Inputs) -> Rows:
    wide, rna = inputs.unpacked("viruses-wide/genomes.fasta.gz"), inputs.unpacked(RNA_VIRUSES)
    peers = {"pyrodigal-gv": prodigal("pyrodigal-gv", wide)}
    yield row("the wide set, 8.8 Mb", "ssa-annotate", wide, peers=peers)
    peers = {"pyrodigal-rv -c": [*prodigal("pyrodigal-rv", rna), "-c"]}
    yield row("167 RNA viruses, 1.4 Mb", "ssa-annotate", rna, peers=peers)
    yield row("the same, `--method paper`", "ssa-annotate", rna, *PAPER)
    one = inputs.fasta([("hiv2", inputs.records(RNA_VIRUSES)["M30502.1"])])
    peers = {"importing numpy": ("python", "-c", "import numpy")}
    yield row("HIV-2, 10 kb", "ssa-annotate", one, peers=peers)
    yield row("the same, with a plot", "ssa-annotate", one, *outputs("plot"))


def ssa_large(inputs: Inputs) -> Rows:
    genomes = inputs.sequences(RNA_VIRUSES)
    thousand = inputs.repeated(genomes, 1000)
    extras = outputs("proteins", "table", "bigwig", "plot", "candidates", "regions")
    yield row("1,000 genomes, 8.6 Mb", "ssa-annotate", thousand)
    yield row("the same, with six more outputs", "ssa-annotate", thousand, *extras)
    yield row("10,000 genomes, 86 Mb", "ssa-annotate", inputs.repeated(genomes, 10_000))
    isolates, reference = inputs.isolates(f"{SARBECOVIRUSES}.gbk", SARS_COV_2[1], 1000)
    yield row("1,000 SARS-CoV-2 isolates", "ssa-annotate", isolates, "--reference", reference)
    joined = "".join(genome.letters for genome in genomes)
    yield row("one record of 1 Mb", "ssa-annotate", inputs.contigs(joined, count=1, length=10**6))


def phylo(inputs: Inputs) -> Rows:
    stem = inputs.data / SARBECOVIRUSES
    command = "phylo-annotate", f"{stem}.fasta", "--tree", f"{stem}.nwk"
    yield row("all 20 rows", *command)
    yield row("the same, `--method paper`", *command, *PAPER)
    yield row("1 of 20 rows", *command, *SARS_COV_2)


def phylo_large(inputs: Inputs) -> Rows:
    command, tree = ("phylo-annotate", *SARS_COV_2), inputs.data / f"{SARBECOVIRUSES}.nwk"
    rows = inputs.records(f"{SARBECOVIRUSES}.fasta")
    long = inputs.fasta((name, letters * 10) for name, letters in rows.items())
    yield row("1 of 20 rows of 300 kb", *command, long, "--tree", tree)
    alignment, tree = inputs.grown(SARBECOVIRUSES, 500)
    yield row("1 of 500 rows", *command, alignment, "--tree", tree)
    yield row("the same, no tree", *command, alignment)
    yield row("the same, no tree, `--method paper`", *command, alignment, *PAPER)
    alignment, tree = inputs.grown(SARBECOVIRUSES, 5000)
    yield row("1 of 5,000 rows", *command, alignment, "--tree", tree)


def markov(inputs: Inputs) -> Rows:
    genomes = inputs.repeated(inputs.sequences(DNA_VIRUSES), 42)
    peers = {"pyrodigal-gv": prodigal("pyrodigal-gv", genomes)}
    yield row("42 genomes, 4.6 Mb", "markov-orf", genomes, peers=peers)
    yield row("the same, `--method paper`", "markov-orf", inputs.unpacked(DNA_VIRUSES), *PAPER)


def markov_large(inputs: Inputs) -> Rows:
    genomes = inputs.sequences(DNA_VIRUSES)
    long = inputs.fasta([("long", max(genomes, key=len).letters * 10)])
    yield row("one record of 3.1 Mb", "markov-orf", long)
    yield row("420 genomes, 46 Mb", "markov-orf", inputs.repeated(genomes, 420))
    small = inputs.repeated([genome for genome in genomes if len(genome) < 45_000], 10_000)
    yield row("10,000 genomes under 45 kb, 208 Mb", "markov-orf", small)


def ecoli(inputs: Inputs) -> Rows:
    genome = inputs.unpacked(ECOLI)
    peers = {"orphos": orphos(genome), "pyrodigal": prodigal("pyrodigal", genome, "single")}
    yield row("E. coli, 4.6 Mb", "ecoli-hmm", genome, peers=peers)
    yield row("the same, repairing indels", "ecoli-hmm", genome, "--indel-rate", "1e-4")
    yield row("the same, with a plot", "ecoli-hmm", genome, *outputs("plot"))
    yield row("the same, `--method paper`", "ecoli-hmm", genome, *PAPER)
    tables = {inputs.unpacked(name): table for name, table in inputs.prokaryotes.items()}
    yield Row(
        f"{len(tables)} finished genomes, a process each",
        [("ecoli-hmm", path, f"--genetic-code={table}") for path, table in tables.items()],
        {"orphos": [orphos(path, table=table) for path, table in tables.items()]},
    )
    mix = inputs.mix(length=2000)
    peers = {"pyrodigal -p meta": prodigal("pyrodigal", mix)}
    yield row("a mix of their 2 kb contigs, 5.4 Mb", "ecoli-hmm", mix, peers=peers)


def ecoli_large(inputs: Inputs) -> Rows:
    letters = inputs.sequences(ECOLI)[0].letters
    long = inputs.fasta([("long", letters * 10)])
    yield row("one record of 46 Mb", "ecoli-hmm", long)
    yield row("the same, repairing indels", "ecoli-hmm", long, "--indel-rate", "1e-4")
    for count, length in (10_000, 1000), (100_000, 1000), (5000, 100_000):
        contigs = inputs.contigs(letters, count=count, length=length)
        yield row(f"{count:,} contigs of {length // 1000} kb", "ecoli-hmm", contigs)
    mixed = read_sequences(str(inputs.mix(length=2000)))
    yield row("the mix, copied to 1 Gb", "ecoli-hmm", inputs.repeated(mixed, 500_000))


def evigan(inputs: Inputs) -> Rows:
    options = {"gene": "--genes", "protein": "--proteins", "transcript": "--transcripts"}
    for folder in sorted(inputs.data.glob("combiner/*/evm_format")):
        genome = inputs.unpacked(folder.parent / "genome.fa.gz")
        files = {
            options[path.name.partition("_")[0]]: inputs.unpacked(path)
            for path in sorted(folder.glob("*.gff3.gz"))
        }
        given = [word for pair in files.items() for word in pair]
        gfftk = "gfftk", "consensus", "-f", genome, *given, "-n", "1", "-o", "out.gff3", "--silent"
        ours = "evigan-combine", genome, "--evidence", *files.values()
        yield row(f"`{folder.parent.name}`", *ours, peers={"gfftk consensus": gfftk})


def _plant(inputs: Inputs, megabases: int) -> Command:
    return tiling.chromosomes(
        inputs.data / "combiner", "athaliana_chr5", copies=megabases, joined=25, into=inputs.path()
    )


def evigan_large(inputs: Inputs) -> Rows:
    sets, fly = inputs.data / "combiner", "dmelanogaster_2L"
    yield row("100 Mb, 11 sources", *_plant(inputs, 100))
    command = tiling.chromosomes(sets, fly, copies=84, joined=84, into=inputs.path())
    yield row("one chromosome of 252 Mb, 7 sources", *command)
    command = tiling.contigs(sets, fly, count=100_000, size=1500, into=inputs.path())
    yield row("100,000 contigs of 1.5 kb, 8 sources", *command)
    command = tiling.hits(sets, "pfalciparum_chr14", copies=40, count=5_000_000, into=inputs.path())
    yield row("5 million BLAST rows on 64 Mb", *command)


def mammal_large(inputs: Inputs) -> Rows:
    sets = inputs.data / "combiner"
    command = tiling.chromosomes(sets, "hsapiens_tips", copies=750, joined=50, into=inputs.path())
    yield row("3 Gb in 15 chromosomes, two threads", *command, "--threads", "2")


def _train(inputs: Inputs, families: Path | None = None) -> Command:
    fly = inputs.data / FLY
    host = f"--genome={fly}/genes.fa.gz", f"--genes={fly}/genes.gff3.gz"
    return "te-classify", "train", f"--families={families or fly / 'families.fa.gz'}", *host


def _with_fly_model(command: str, path: Path) -> Command:
    extras = {"clean": ("host-genes", "uncertain"), "segment": ("bed",)}.get(command, ())
    return "te-classify", command, path, "--model", "fly", *outputs(*extras)


def te(inputs: Inputs) -> Rows:
    library, region = inputs.data / FLY / "denovo.fa.gz", inputs.data / FLY / "region.fa.gz"
    yield row("`train`, 127 families and 1,000 genes", *_train(inputs))
    yield row("`clean`, 734 families, 1.2 Mb", *_with_fly_model("clean", library))
    yield row("`coding`, 734 families", *_with_fly_model("coding", library))
    yield row("`classify`, 734 families", "te-classify", "classify", library)
    yield row("the same with `--model-only`", *_with_fly_model("classify", library), "--model-only")
    maize = inputs.data / FLY / ".." / "zmays" / "families.fa.gz"
    yield row("`classify`, 1,357 maize families, 5.4 Mb", "te-classify", "classify", maize)
    families = "--families", inputs.data / FLY / "families.fa.gz"
    yield row("`segment --families`, 2.5 Mb", "te-classify", "segment", region, *families)


def te_large(inputs: Inputs) -> Rows:
    """About ten times the inputs of `te`."""
    name = f"{FLY}/denovo.fa.gz"
    yield row("`train`, 1,468 families", *_train(inputs, inputs.families(name, copies=2)))
    library = inputs.families(name, copies=10)
    yield row("`coding`, 7,340 families, 12 Mb", *_with_fly_model("coding", library))
    yield row("`clean`, the same", *_with_fly_model("clean", library))
    region = inputs.sequences(f"{FLY}/region.fa.gz")[0].letters
    pieces = inputs.contigs(region, count=25_000, length=500)
    yield row("`classify`, 25,000 records of 500 bases", "te-classify", "classify", pieces)
    yield row("`segment`, the same", "te-classify", "segment", pieces)
    families = "--families", inputs.data / FLY / "families.fa.gz"
    hits = "--hits", inputs.repeat_hits(count=500_000, length=10 * len(region))
    yield row(
        "`segment --families`, one record of 25 Mb, with 500,000 hits and a bigWig",
        *("te-classify", "segment", inputs.arms(region, count=1, copies=10), *families, *hits),
        *outputs("bigwig"),
    )


def _utilities(genome: Path, genes: Path, reference: Path) -> Rows:
    tracks = outputs("bgzip", "bed", "bigbed", "bigwig")
    yield row("`tracks`, five outputs", "genesuite", "tracks", genes, "--genome", genome, *tracks)
    yield row("`evaluate`", "genesuite", "evaluate", reference, genes, "--genome", genome)
    export = "genesuite", "export", genes, "--genome", genome, "--locus-tag", "ABC"
    yield row("`export`, GFF3 and a feature table", *export, *outputs("tbl", "fsa"))
    others = outputs("genbank", "embl", "gtf", "proteins", "prodigal-proteins", "prodigal-gff")
    yield row("the same, with six more outputs", *export, *outputs("tbl", "fsa"), *others)
    yield row("`split`", "genesuite", "split", genome, "-o", "parts")


def utilities(inputs: Inputs) -> Rows:
    genome, calls = inputs.unpacked(ECOLI), inputs.path(".gff3")
    measure(("ecoli-hmm", genome, "--quiet", "-o", calls))
    yield from _utilities(genome, calls, inputs.unpacked("bacteria/ecoli-k12.gff3.gz"))


def utilities_large(inputs: Inputs) -> Rows:
    sets, folder = inputs.data / "combiner", inputs.path()
    tiling.chromosomes(sets, "dmelanogaster_2L", copies=84, joined=84, into=folder)
    yield from _utilities(folder / "genome.fa", folder / "augustus.gff", folder / "augustus.gff")


def figures(inputs: Inputs) -> Rows:
    one = inputs.fasta([("hiv2", inputs.records(RNA_VIRUSES)["M30502.1"])])
    yield row("ssa-annotate, HIV-2", "ssa-annotate", one)
    yield row("ssa-annotate, 167 genomes", "ssa-annotate", inputs.unpacked(RNA_VIRUSES))
    alignment = inputs.data / "rna-viruses/alignments/hbv.fasta"
    yield row("phylo-annotate, HBV as circles", "phylo-annotate", alignment, "--circular")
    yield row("markov-orf, 42 genomes", "markov-orf", inputs.unpacked(DNA_VIRUSES))
    yield row("ecoli-hmm, E. coli as a circle", "ecoli-hmm", inputs.unpacked(ECOLI), "--circular")
    contigs = inputs.contigs(inputs.sequences(ECOLI)[0].letters, count=100_000, length=300)
    yield row("ecoli-hmm, 100,000 contigs of 300 bases", "ecoli-hmm", contigs)
    fly = inputs.data / "combiner/dmelanogaster_2L"
    evidence = "--evidence", *sorted((fly / "evidence").iterdir())
    yield row("evigan-combine, the fly set", "evigan-combine", fly / "genome.fa.gz", *evidence)
    yield row("te-classify `compare`", "te-classify", "compare", "--model", "fly")


def threads_large(inputs: Inputs) -> Rows:
    viruses = inputs.repeated(inputs.sequences(RNA_VIRUSES), 3000)
    yield row("ssa-annotate, 3,000 genomes", "ssa-annotate", viruses)
    alignment, tree = inputs.grown(SARBECOVIRUSES, 60)
    yield row("phylo-annotate, all 60 rows", "phylo-annotate", alignment, "--tree", tree)
    viruses = inputs.repeated(inputs.sequences(DNA_VIRUSES), 420)
    yield row("markov-orf, 420 genomes", "markov-orf", viruses)
    letters = inputs.sequences(ECOLI)[0].letters
    for count, length in (2000, 100_000), (100_000, 1000):
        contigs = inputs.contigs(letters, count=count, length=length)
        yield row(f"ecoli-hmm, {count:,} contigs of {length // 1000} kb", "ecoli-hmm", contigs)
    yield row("ecoli-hmm `--method paper`, E. coli", "ecoli-hmm", inputs.unpacked(ECOLI), *PAPER)
    yield row("evigan-combine, 100 Mb", *_plant(inputs, 100))
    yield row("te-classify `train`", *_train(inputs))
    region = inputs.sequences(f"{FLY}/region.fa.gz")[0].letters
    pieces = inputs.contigs(region, count=25_000, length=500)
    yield row("te-classify `classify`, 25,000 records", *_with_fly_model("classify", pieces))
    arms = inputs.arms(region, count=4, copies=2)
    yield row("te-classify `segment`, 20 Mb", *_with_fly_model("segment", arms))


JOBS: dict[str, Callable[[Inputs], Rows]] = {
    job.__name__.replace("_", "-"): job
    for job in (
        *(ssa, phylo, markov, ecoli, evigan, te, utilities, figures),
        *(ssa_large, phylo_large, markov_large, ecoli_large, evigan_large, te_large),
        *(utilities_large, threads_large, mammal_large),
    )
}
