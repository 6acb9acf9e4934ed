"""What linear and circular maps share: looks, labels, arrows, lanes and scales."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from genesuite.genes.events import FRAMESHIFTS, EventKind
from genesuite.genes.gene import Annotation, Gene
from genesuite.intervals import Part, Track
from genesuite.io.reports.digest import gene_name
from genesuite.io.reports.sheet import INK, WIDTH, Look, shortened

LEFT, RIGHT = 44, WIDTH - 14  # points; the ends of a line of sequence
ARROW_HEIGHT, LANE = 9, 11  # points
ARROW_HEAD = 5  # points
LEAST_ARROW = 1.2  # points; a shorter piece is drawn this long
TOUCHING = 1.0  # points by which neighbours in one lane may overlap
LONGEST_NAME, LONGEST_TITLE = 24, 64  # characters

# Light shades of Okabe and Ito's colours, which colour-blind readers can tell apart.
GENE = Look(fill="#a6d2f0", edge=INK, layer=3, meaning="gene")
FLAGGED = Look(fill="#f5c767", edge=INK, layer=3, meaning="flagged gene")
KNOWN = Look(fill="#d0d0d0", edge=INK, layer=3, meaning="known gene")
FRAMESHIFT = Look(edge="#d55e00", line_width=1.2, layer=4, meaning="frameshift")
INTRON = Look(edge="#555555", line_width=0.6, dashes="dashed", layer=2, meaning="intron")
OPEN_END = Look(edge="#b0306a", line_width=2.2, layer=4, meaning="partial end")


class Curve(NamedTuple):
    """A measure along a sequence, with stretches marked behind it."""

    track: Track
    name: str  # a word or two, for the margin
    look: Look
    usual: float  # the level at which a rule is drawn
    marks: Sequence[tuple[Part, Look]]


def look_of(gene: Gene) -> Look:
    return KNOWN if gene.known else FLAGGED if gene.flags else GENE


def join_look(gene: Gene, part: int) -> Look:
    """Of what lies between this part and the next."""
    joins = [event for event in gene.events if event.kind is not EventKind.READTHROUGH]
    return FRAMESHIFT if part < len(joins) and joins[part].kind in FRAMESHIFTS else INTRON


def labelled_genes(annotation: Annotation) -> Iterator[tuple[str, Gene]]:
    """A label has the name, or else the end of the ID, and a probability that is short of 1."""
    sharing = Counter(map(gene_name, annotation.genes))
    for gene_id, gene in annotation.named_genes():
        name = gene_name(gene)
        if sharing[name] > 1:  # as ORF1a and ORF1ab do, whose products tell them apart
            name = gene.notes.get("product", name)
        number = gene_id.removeprefix(f"{annotation.sequence.name}_").removesuffix("_frameshift")
        label = shortened(name, LONGEST_NAME) or number
        if not gene.known and gene.probability is not None and round(gene.probability, 2) < 1:
            label += f" ({gene.probability:.2f})"
        yield label, gene


def arrow(tail: float, tip: float, has_head: bool) -> tuple[list[float], list[float]]:
    """An outline, as places along the sequence and heights from its middle, both in points."""
    way = math.copysign(1, tip - tail)
    tip = tail + way * max(abs(tip - tail), LEAST_ARROW)
    neck = tip - way * min(ARROW_HEAD, abs(tip - tail)) * has_head
    half = ARROW_HEIGHT / 2
    return [tail, neck, tip, neck, tail], [half, half, 0, -half, -half]


def lanes(spans: Sequence[Sequence[tuple[float, float]]]) -> list[int]:
    """For each item, given as the stretches that it covers, the first lane that has room.

    Longer items choose first, so a gene within another is the one that gives way.
    """
    taken: list[list[tuple[float, float]]] = []
    found = [0] * len(spans)
    for item in sorted(range(len(spans)), key=lambda n: sum(a - b for a, b in spans[n])):
        free = (n for n, others in enumerate(taken) if not _collide(spans[item], others))
        found[item] = next(free, len(taken))
        if found[item] == len(taken):
            taken.append([])
        taken[found[item]] += spans[item]
    return found


def _collide(ours: Sequence[tuple[float, float]], theirs: Sequence[tuple[float, float]]) -> bool:
    return any(a + TOUCHING < d and c + TOUCHING < b for a, b in ours for c, d in theirs)


def round_step(span: float, most_steps: int) -> int:
    """The least of 1, 2, 5, 10, 20... that covers the span in so many steps."""
    power = 10 ** int(math.log10(max(span / most_steps, 1)))
    return int(next(n * power for n in (1, 2, 5, 10) if n * power * most_steps >= span))


def position(place: int, step: int) -> str:
    """A tick's text, in the unit that suits the step between ticks."""
    unit, name = (10**6, "Mb") if step >= 10**5 else (10**3, "kb") if step >= 500 else (1, "nt")
    return f"{place / unit:,g} {name}" if place else "0"


def bases(count: int) -> str:
    return f"{count / 10**6:,.2f} Mb" if count >= 10**6 else f"{count:,} nt"
