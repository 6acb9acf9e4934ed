"""Split a genome into parts of whole sequences, to annotate them as separate jobs."""

import argparse
from pathlib import Path

from genesuite.cli.options import add_quiet, at_least
from genesuite.errors import InputError
from genesuite.io.outputs import new_folder, write_outputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("genome", metavar="GENOME", help="FASTA or GenBank")
    parser.add_argument(
        "--parts", type=at_least(1), default=10, metavar="N", help="at most this many (default: 10)"
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="FOLDER", help="a new or empty folder"
    )
    add_quiet(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> str:
    from genesuite.io.parts import split_file

    with new_folder(args.output):
        # Parts left from an earlier run would be annotated along with the new ones.
        if any(Path(args.output).iterdir()):
            raise InputError(f"{args.output}: is not empty; name a new folder")
        parts = split_file(args.genome, args.parts)
        write_outputs({str(Path(args.output, name)): data for name, data in parts.items()})
    sizes = [len(data) for data in parts.values()]
    return (
        f"genesuite split: wrote {len(parts):,} part(s)\n"
        f"genesuite split: they have {min(sizes):,} to {max(sizes):,} bytes"
    )
