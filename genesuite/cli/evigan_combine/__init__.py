"""Combine gene predictions and alignments into one set of eukaryotic genes."""

import argparse
from collections.abc import Sequence

from genesuite.cli import options
from genesuite.cli.running import run_command

PROGRAM = "evigan-combine"
KINDS = "prediction", "protein", "transcript", "sites", "repeats"
N_BEST = 5  # as in the paper's Figure 6
MOST_N_BEST = 100  # each takes memory at every boundary of a locus


def build_parser() -> argparse.ArgumentParser:
    parser = options.new_parser(PROGRAM, __doc__)
    parser.add_argument("genome", metavar="GENOME", help=options.SEQUENCE_FORMATS)
    parser.add_argument(
        "--evidence",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="GFF3, GTF, ZFF, PSL, BED, BAM or BLAST tables, as their programs wrote them",
    )
    parser.add_argument(
        "--source",
        nargs=4,
        action="append",
        default=[],
        metavar=("FILE", "NAME", "KIND", "WEIGHT"),
        help=f"one file with its name, its kind ({', '.join(KINDS)}) and a prior weight "
        "from 0 to 1000, where 1 is usual; any of the three may be auto",
    )
    parser.add_argument("--isoforms", action="store_true", help="add probable further transcripts")
    parser.add_argument(
        "--method",
        choices=("default", "paper", "vote"),
        default="default",
        help="'paper' is the algorithm of Liu et al. (2008) as published, and 'vote' its "
        "baseline; the default is more accurate",
    )
    parser.add_argument(
        "--genetic-code", type=int, metavar="N", help="NCBI translation table (default: 1)"
    )
    parser.add_argument("--model", metavar="JSON", help="use a saved model and do not train")
    options.add_threads(parser)
    options.add_quiet(parser)
    paper = parser.add_argument_group("for --method paper")
    count = options.at_least(1)
    paper.add_argument("--top", type=count, metavar="K", help="keep only the K best sources")
    paper.add_argument(
        "--n-best",
        type=count,
        metavar="N",
        help=f"write up to N models a gene, at most {MOST_N_BEST} "
        f"(default: 1, or {N_BEST} with --isoforms)",
    )
    paper.add_argument(
        "--seed", type=options.at_least(0), default=0, metavar="N", help="breaks tied votes"
    )
    options.add_outputs(
        parser,
        plot="each source's quality and counts, as a picture",
        sources="the same as a table",
        uncertain="loci for curators to look at, as a table",
        save_model="the trained model as JSON",
    )
    parser.set_defaults(work=f"{__name__}.run")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(build_parser(), argv)
