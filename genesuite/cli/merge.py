"""Join the results of a split genome into what a single run gives."""

import argparse

from genesuite.cli.options import add_quiet
from genesuite.io.outputs import check_paths, write_outputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", metavar="RESULT", nargs="+", help="GFF3, FASTA or BED, in the parts' order"
    )
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="default: standard output"
    )
    add_quiet(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> str:
    check_paths([args.output], args.results)

    from genesuite.io.parts import merge_files

    merged = merge_files(args.results)
    write_outputs({args.output: merged})
    return (
        f"genesuite merge: read {len(args.results):,} file(s)\n"
        f"genesuite merge: wrote {len(merged):,} bytes"
    )
