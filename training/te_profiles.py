"""Profile HMMs of transposon proteins, from DIAMOND's alignments among the families' frames."""

import heapq
import re
import subprocess
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Bio.Align import substitution_matrices

from benchmarks.datasets.transposons_wide import Record, read_records
from genesuite.arrays import Bases, Floats
from genesuite.genes.sequence import C, G
from genesuite.hmm.profile_kernels import PER_BIT
from genesuite.intervals import window_sums
from genesuite.methods.te.examples import joined
from genesuite.methods.te.peptides import AMINO_ACIDS, ANY, BACKGROUND, LETTERS, Frames

FRAMES_OF_FAMILY = 6  # its longest open frames
# The fewest residues of an open frame, by GC share: GC-rich DNA has few stops by chance.
SHORTEST_FRAME = {0.0: 90, 0.45: 130, 0.55: 200}
DIAMOND = "blastp --more-sensitive --evalue 1e-4 --max-target-seqs 150 --threads 1 --quiet"
COLUMNS = "qseqid sseqid pident bitscore qstart qend sstart send cigar"
VOTERS = 5  # best hits by which a protein's label is checked
COVERING_IDENTITY = 42  # percent from which a profile's centre stands for another protein
MOST_ROWS = 60  # hits that are stacked on a centre
FEWEST_FAMILIES = 3  # in a column; the others are blank
FEWEST_COLUMNS = 60  # of a profile, that are not blank
BLANK = -1  # the score of every amino acid there
LONGEST_BLANK = 30  # columns; longer runs are cut down to this
NEARBY = 20  # columns on either side
PSEUDOCOUNTS = 5.0
LOWEST_SCORE = -10  # third bits
GAP_CHANCE, GAP_PSEUDOCOUNTS = 0.02, 4.0  # of a gap at a column, and the rows that this is worth


class Protein(NamedTuple):
    family: Record
    residues: Bases


@cache
def proteins(data: Path) -> list[Protein]:
    found = []
    for family in read_records(data):
        if family.kind == "te" and family.may_be_fitted:
            gc = np.isin(family.bases, (C, G)).mean()
            shortest = max(size for share, size in SHORTEST_FRAME.items() if gc >= share)
            frames = Frames.of(*joined([family.bases]), 1)
            parts = sorted(
                zip(*frames.open_frames(shortest), strict=True), key=lambda x: x[0] - x[1]
            )
            found += [Protein(family, frames.residues[a:b]) for a, b in parts[:FRAMES_OF_FAMILY]]
    return found


def aligned(data: Path, work: Path) -> Path:
    """DIAMOND's table of all proteins against all, by their numbers."""
    table, fasta = work / "proteins.tsv", work / "proteins.fa"
    if not table.exists():
        texts = ("".join(LETTERS[x] for x in own.residues.tolist()) for own in proteins(data))
        fasta.write_text("".join(f">{n}\n{text}\n" for n, text in enumerate(texts)))
        files = "--db", fasta, "--query", fasta, "--out", table
        subprocess.run(
            ["diamond", *DIAMOND.split(), *files, "--outfmt", "6", *COLUMNS.split()], check=True
        )
    return table


class Hit(NamedTuple):
    subject: int
    identity: float
    bits: float
    start: int  # on the query
    end: int
    first: int  # on the subject
    last: int
    cigar: str


@cache
def hits(data: Path, work: Path) -> list[list[Hit]]:
    """Each protein's hits in other families, the best first."""
    every = proteins(data)
    found: list[list[Hit]] = [[] for _ in every]
    for line in aligned(data, work).read_text().splitlines():
        query, subject, identity, bits, start, end, first, last, cigar = line.split("\t")
        if every[int(query)].family is not every[int(subject)].family:
            places = int(start) - 1, int(end), int(first) - 1, int(last)
            found[int(query)].append(
                Hit(int(subject), float(identity), float(bits), *places, cigar)
            )
    return found


def build(data: Path, work: Path, allowed: Callable[[Record], bool]) -> dict[str, np.ndarray]:
    """What `ProteinProfiles.of` takes, from the allowed families alone."""
    every = proteins(data)
    usable = [allowed(own.family) for own in every]
    near = [
        [hit for hit in own if usable[hit.subject]] if usable[n] else []
        for n, own in enumerate(hits(data, work))
    ]
    labels = [_label(own, found, every) for own, found in zip(every, near, strict=True)]
    near = [
        [hit for hit in own if labels[hit.subject] == label][:MOST_ROWS] if label else []
        for label, own in zip(labels, near, strict=True)
    ]
    parts = []
    for centre in _centres(every, near):
        scores, gap_costs = _profile(every[centre], near[centre], every)
        if (scores != BLANK).any(axis=1).sum() >= FEWEST_COLUMNS:
            parts.append((labels[centre], scores, gap_costs))
    parts.sort(key=lambda part: part[0])
    return {
        "labels": np.array([label for label, _, _ in parts]),
        "lengths": np.array([len(scores) for _, scores, _ in parts]),
        "scores": np.concatenate([scores for _, scores, _ in parts]).T.copy(),
        "gap_costs": np.concatenate([costs for _, _, costs in parts]),
    }


def _label(protein: Protein, found: list[Hit], every: list[Protein]) -> str:
    """Its family's label, or none if its nearest all disagree, as for a nested insertion.

    A family with only an order takes the superfamily that its nearest agree on.
    """
    own = protein.family.label
    nearest = Counter(every[hit.subject].family.label for hit in found[:VOTERS])
    named = [label for label in nearest if label.startswith(f"{own}/")]
    if len(named) == 1 and nearest[named[0]] > nearest[own]:
        return named[0]
    agreeing = sum(n for label, n in nearest.items() if label.split("/")[0] == own.split("/")[0])
    return own if 2 * agreeing > nearest.total() else ""


def _centres(every: list[Protein], near: list[list[Hit]]) -> list[int]:
    """Greedily, the proteins that stand for most residues that none stands for yet."""
    covered = [np.zeros(len(own.residues), dtype=bool) for own in every]

    def parts(n: int) -> list[np.ndarray]:
        close = [hit for hit in near[n] if hit.identity >= COVERING_IDENTITY]
        return [covered[n], *(covered[hit.subject][hit.first : hit.last] for hit in close)]

    def gain(n: int) -> int:
        return sum(len(part) - np.count_nonzero(part) for part in parts(n))

    def families(n: int) -> int:
        return 1 + len({every[hit.subject].family for hit in near[n]})

    queue = sorted((-gain(n), n) for n in range(len(every)) if families(n) >= FEWEST_FAMILIES)
    centres = []
    while queue:
        n = heapq.heappop(queue)[1]
        if covered[n].mean() > 0.5:
            continue
        if queue and (now := -gain(n)) > queue[0][0]:
            heapq.heappush(queue, (now, n))
            continue
        centres.append(n)
        for part in parts(n):
            part[:] = True
    return centres


@cache
def _substitutions() -> Floats:
    """[amino acid, amino acid]: the chance of the second given the first, by BLOSUM62."""
    matrix = substitution_matrices.load("BLOSUM62")
    odds = 2 ** (np.array([[matrix[a][b] for b in AMINO_ACIDS] for a in AMINO_ACIDS]) / 2)
    return odds * BACKGROUND / (odds @ BACKGROUND)[:, None]


def _profile(centre: Protein, found: list[Hit], every: list[Protein]) -> tuple[np.ndarray, Bases]:
    """Scores [column, amino acid] and gap costs, with the hits stacked on the centre."""
    size, row_of = len(centre.residues), {centre.family: 0}
    rows, gaps = np.full((1 + len(found), size), ANY), np.zeros((1 + len(found), size))
    rows[0] = centre.residues
    for hit in reversed(found):  # a family has one row, in which better hits overwrite worse
        row = row_of.setdefault(every[hit.subject].family, len(row_of))
        at, residues = hit.start, every[hit.subject].residues[hit.first :]
        for count, step in re.findall(r"(\d+)(\D)", hit.cigar):
            if step == "M":
                rows[row, at : at + int(count)] = residues[: int(count)]
            else:
                gaps[row, at - 1 : at + 1] = 1
            at, residues = at + int(count) * (step != "D"), residues[int(count) * (step != "I") :]
    seen = np.eye(ANY + 1)[rows][..., :ANY]  # [row, column, amino acid]
    present, counts = rows != ANY, seen.sum(axis=0)
    # Henikoff's weights, so that near copies count as one.
    kinds = (counts > 0).sum(axis=1)
    shares = np.einsum("rca,ca->r", seen, 1 / np.maximum(counts * kinds[:, None], 1))
    weights = shares / np.maximum(present.sum(axis=1), 1)
    frequencies = np.einsum("rca,r->ca", seen, weights) / (weights @ present)[:, None]
    # As in PSI-BLAST, the amino acids seen in the columns nearby measure what the rows are worth.
    worth = window_sums(kinds, NEARBY) / window_sums(np.ones(size), NEARBY)
    mixed = worth[:, None] * frequencies + PSEUDOCOUNTS * frequencies @ _substitutions()
    bits = np.log2(mixed / (worth[:, None] + PSEUDOCOUNTS) / BACKGROUND)
    scores = np.maximum(np.round(PER_BIT * bits), LOWEST_SCORE).astype(np.int8)
    opened = (worth * (weights @ gaps) / (weights @ present) + GAP_CHANCE * GAP_PSEUDOCOUNTS) / (
        worth + GAP_PSEUDOCOUNTS
    )
    # Where more rows have a gap than a residue, it is free.
    costs = np.round(-PER_BIT * np.log2(opened / 2)).clip(0).astype(np.uint8)
    # No column may show the residue of one family or two.
    supported = present.sum(axis=0) >= FEWEST_FAMILIES
    scores[~supported] = BLANK
    kept = window_sums(supported, LONGEST_BLANK // 2) > 0
    kept &= (supported.cumsum() > 0) & (supported[::-1].cumsum()[::-1] > 0)
    return scores[kept], costs[kept]
