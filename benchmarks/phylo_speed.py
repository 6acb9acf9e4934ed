"""Time phylo-annotate on the sarbecovirus alignment, and on 500 rows simulated from it."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import race
from benchmarks.virus_alignments import texts
from genesuite.io.alignments import read_alignment

ROWS, CHANGED = 500, 0.02


def grown(rows: dict[str, str], rng: np.random.Generator) -> str:
    """Each new row is an earlier one with 2% of its bases drawn anew."""
    names, cells = list(rows), [np.frombuffer(text.encode(), np.uint8) for text in rows.values()]
    while len(cells) < ROWS:
        parent = cells[rng.integers(len(cells))]
        changed = (rng.random(len(parent)) < CHANGED) & (parent != ord("-"))
        cells.append(
            np.where(changed, rng.choice(np.frombuffer(b"ACGT", np.uint8), len(parent)), parent)
        )
        names.append(f"simulated{len(cells)}")
    return "".join(f">{n}\n{row.tobytes().decode()}\n" for n, row in zip(names, cells, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the rna-viruses data folder")
    stem = parser.parse_args().data / "alignments" / "sarbecovirus"
    with tempfile.NamedTemporaryFile("w") as large:
        large.write(grown(texts(read_alignment(f"{stem}.fasta")), np.random.default_rng(0)))
        large.flush()
        every = ["phylo-annotate", f"{stem}.fasta", "--tree", f"{stem}.nwk", "--quiet"]
        one = ["phylo-annotate", large.name, "--target", "NC_045512.2", "--quiet"]
        commands = {"all 20 rows": every, "one of 500 rows, no tree": one}
        race(commands | {f"{k}, paper": [*c, "--method", "paper"] for k, c in commands.items()}, 2)


if __name__ == "__main__":
    main()
