"""Time te-classify on one thread: training on the fly set, 30 Mb of genes, and a 100 Mb genome."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import race
from benchmarks.transposons import from_command_line, letters
from genesuite.genes.sequence import encode


def _record(name: str, text: str) -> str:
    return f">{name}\n" + "".join(f"{text[i : i + 60]}\n" for i in range(0, len(text), 60))


if __name__ == "__main__":
    species, wanted = from_command_line(__doc__, "train", "classify", "segment")
    fly, rng = species[0], np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        elements, genome = Path(folder, "elements.fa"), Path(folder, "genome.fa")
        with elements.open("w") as file:
            for n, example in enumerate(fly.examples * 10):
                file.write(_record(f"s{n}", letters(example.bases)))
        with genome.open("w") as file:  # four arms, each of the region ten times with 5% changed
            for arm in range(4):
                bases = np.tile(encode(fly.region.letters), 10)
                bases[rng.integers(len(bases), size=len(bases) // 20)] = rng.integers(4)
                file.write(_record(f"arm{arm}", letters(bases)))
        del bases
        train = ["train", *(f"--{option}={path}" for option, path in fly.inputs.items())]
        tracks = ["--bed", f"{folder}/out.bed", "--bigwig", f"{folder}/out.bw"]
        size = 10 * sum(len(example.bases) for example in fly.examples) / 1e6
        runs = {
            "train": train,
            f"classify {size:.0f} Mb": ["classify", str(elements), "--model", "fly"],
            "segment 100 Mb": ["segment", str(genome), "--model", "fly", *tracks],
        }
        commands = {
            f"{name}, {method}": ["te-classify", *arguments, "--method", method, "--quiet"]
            for name, arguments in runs.items()
            for method in ("default", "paper")
            if arguments[0] in wanted
        }
        race(commands, rounds=1)
