"""Writing the probability of coding as bigWig."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from genesuite.errors import InputError
from genesuite.genes.gene import Annotation


def format_bigwig(annotations: list[Annotation]) -> bytes:
    import pybigtools

    sizes = {a.sequence.name: len(a.sequence) for a in annotations}
    for name in sizes:
        if not name.isprintable():
            raise InputError(f"bigWig cannot hold the id {name!r}; save the sequences as UTF-8")
    # The library picks the format by the file name, and tells of failure only on reading.
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "track.bw"))
        ordered = sorted(annotations, key=lambda a: a.sequence.name)
        pybigtools.open(path, "w").write(sizes, (step for a in ordered for step in _steps(a)))
        with pybigtools.open(path) as written:
            if written.chroms() != sizes:
                raise OSError("the bigWig file came out incomplete")
        return Path(path).read_bytes()


def _steps(annotation: Annotation) -> Iterator[tuple[str, int, int, float]]:
    track = annotation.coding
    if track is None:
        raise ValueError(f"{annotation.sequence.name} has no posterior")
    track = track.rounded(3)
    edges = track.edges.tolist()
    for start, end, value in zip(edges, edges[1:], track.values.tolist(), strict=False):
        yield annotation.sequence.name, start, end, value
