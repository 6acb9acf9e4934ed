"""The benchmark alignments, and further ones that MAFFT makes from the benchmark genomes."""

import subprocess
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components

from benchmarks.datasets.rna_viruses import CODE, Genome, cut
from benchmarks.datasets.virus_damage import Indel, with_indel
from genesuite.genes.alignment import GAP, Alignment
from genesuite.genes.gene import Annotation
from genesuite.genes.sequence import Sequence, encode, word_codes
from genesuite.genes.tree import Tree
from genesuite.io.alignments import read_alignment
from genesuite.io.annotations import read_annotations
from genesuite.io.formats.newick import read_tree

FAMILIES = {
    "hiv2-sivsmm": "Retroviridae",
    "hiv1-sivcpz": "Retroviridae",
    "sarbecovirus": "Coronaviridae",
    "hbv": "Hepadnaviridae",
    "prrsv": "Arteriviridae",
    "polerovirus": "Solemoviridae",
}
WORD, SHARED, FEWEST_SHARED = 12, 0.01, 35  # relatives share 1% of their 12-mers, and 35 at least
MOST_ROWS = 8
LONGEST = 10_000  # bases; MAFFT takes minutes and gigabytes for distant genomes of more


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    family: str
    alignment: Alignment
    tree: Tree | None
    references: list[Annotation]  # of the annotated rows


def read_cases(data: Path) -> list[Case]:
    cases = []
    for name, family in FAMILIES.items():
        stem, circular = data / "alignments" / name, family == "Hepadnaviridae"
        alignment = read_alignment(f"{stem}.fasta", circular)
        tree = read_tree(f"{stem}.nwk", alignment.names)
        references = read_annotations(f"{stem}.gbk", CODE, circular=circular)
        cases.append(Case(name, family, alignment, tree, references))
    return cases


def read_genus_cases(data: Path, genomes: list[Genome]) -> list[Case]:
    """The alignments of the wide set, whose rows are all among its genomes."""
    by_name, cases = {genome.reference.sequence.name: genome for genome in genomes}, []
    for path in sorted((data / "alignments").glob("*.fasta")):
        case = _case(path, [by_name[name] for name in read_alignment(str(path)).names])
        tree = read_tree(str(path.with_suffix(".nwk")), case.alignment.names)
        cases.append(replace(case, tree=tree))
    return cases


def all_cases(folders: list[Path], genomes: list[Genome], work: Path) -> list[Case]:
    """The alignments that the data sets hold, and those that MAFFT makes of their genomes."""
    cases = []
    for folder in folders:
        is_first_set = (folder / "alignments" / "hbv.fasta").exists()
        cases += read_cases(folder) if is_first_set else read_genus_cases(folder, genomes)
    return cases + align_relatives(genomes, work)


def _case(path: Path, members: list[Genome]) -> Case:
    references, alignment = [genome.reference for genome in members], read_alignment(str(path))
    alignment = replace(alignment, sequences=tuple(r.sequence for r in references))
    return Case(path.stem, members[0].family, alignment, None, references)


def align_relatives(genomes: list[Genome], work: Path) -> list[Case]:
    """Align the genomes of a genus that share 1% of their 12-mers. Files in `work` are reused.

    These alignments are small and divergent, as many users' are.
    """
    genera = defaultdict(list)
    for genome in (g for g in genomes if len(g.reference.sequence) <= LONGEST):
        genera[genome.family, genome.details["genus"]].append(genome)
    cases = []
    for (family, genus), kin in genera.items():
        for members in _related_groups(kin):
            sequences = [genome.reference.sequence for genome in members]
            path = work / f"{family if genus == 'NA' else genus}_{sequences[0].name}.fasta"
            references = [genome.reference for genome in members]
            cases.append(
                Case(path.stem, family, aligned_by_mafft(sequences, path), None, references)
            )
    return cases


def aligned_by_mafft(sequences: list[Sequence], path: Path) -> Alignment:
    """The alignment is kept in this file, and reused."""
    if not path.exists():
        text = "".join(f">{s.name}\n{s.letters}\n" for s in sequences)
        command = "mafft", "--quiet", "--retree", "1", "-"
        path.write_bytes(subprocess.check_output(command, input=text.encode()))
    return replace(read_alignment(str(path)), sequences=tuple(sequences))


def _related_groups(genomes: list[Genome]) -> list[list[Genome]]:
    """Those of two or more; of a large one, members from all through it."""
    words = [set(word_codes(encode(g.reference.sequence.letters), WORD).tolist()) for g in genomes]

    def related(first: set[int], second: set[int]) -> bool:
        short, long = sorted(map(len, (first, second)))
        needed = max(FEWEST_SHARED, SHARED * short + 2 * short * long / 4**WORD)
        return short > 0.7 * long and len(first & second) >= needed

    n_groups, group = connected_components(
        np.array([[related(a, b) for b in words] for a in words])
    )
    groups = (np.flatnonzero(group == number) for number in range(n_groups))
    return [
        [genomes[i] for i in members[:: -(-len(members) // MOST_ROWS)]]
        for members in groups
        if len(members) > 1
    ]


def piece(case: Case, rng: np.random.Generator) -> Case:
    """A random stretch of 1,000 to 6,000 columns, like an alignment of amplicons."""
    cells, names = case.alignment.cells, case.alignment.names
    width = int(min(0.7 * cells.shape[1], 1000 * 6 ** rng.random()))
    first = int(rng.integers(cells.shape[1] - width))
    rows = {name: text[first : first + width] for name, text in texts(case.alignment).items()}
    rows = {name: text for name, text in rows.items() if len(text.replace("-", "")) >= 100}
    references = [
        cut(r, int((cells[names.index(name), :first] != GAP).sum()), width - rows[name].count("-"))
        for r in case.references
        if (name := r.sequence.name) in rows
    ]
    return replace(case, alignment=Alignment.of(rows), tree=None, references=references)


def close_rows(case: Case, rng: np.random.Generator, count: int) -> Case:
    """A random annotated row, and this many of the rows that are most like it."""
    return with_closest(case, case.references[rng.integers(len(case.references))], count)


def with_closest(case: Case, reference: Annotation, count: int) -> Case:
    cells, names = case.alignment.cells, case.alignment.names
    own = cells[names.index(reference.sequence.name)]
    order = np.argsort(-((cells == own) & (own != GAP)).sum(axis=1), kind="stable")
    kept = {reference.sequence.name, *(names[row] for row in order[: count + 1])}
    rows = {name: text for name, text in texts(case.alignment).items() if name in kept}
    alignment = Alignment.of(rows, reference.sequence.circular)
    return replace(case, alignment=alignment, tree=None, references=[reference])


def with_lost_base(case: Case, rng: np.random.Generator) -> tuple[Case, Indel] | None:
    """One random annotated row loses a base of a gene, and is the only reference."""
    reference = case.references[rng.integers(len(case.references))]
    if not (indel := with_indel(reference, rng, shortest_run=4)):
        return None
    alignment, name = case.alignment, reference.sequence.name
    place = indel.place if indel.sign > 0 else len(indel.sequence) - indel.place
    rows, column = texts(alignment), alignment.columns(alignment.names.index(name))[place]
    rows[name] = f"{rows[name][:column]}-{rows[name][column + 1 :]}"
    damaged = Alignment.of(rows, {s.name for s in alignment.sequences if s.circular})
    references = [Annotation(indel.sequence, CODE, ())]
    return replace(case, alignment=damaged, references=references), indel


def texts(alignment: Alignment) -> dict[str, str]:
    rows = np.full(alignment.cells.shape, ord("-"), dtype=np.uint8)
    for row, sequence in enumerate(alignment.sequences):
        rows[row, alignment.columns(row)] = list(sequence.letters.encode())
    return {name: row.tobytes().decode() for name, row in zip(alignment.names, rows, strict=True)}
