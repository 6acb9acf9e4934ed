"""Utilities for the output of gene finders."""

from collections.abc import Sequence

from genesuite.cli import evaluate
from genesuite.cli.options import new_parser
from genesuite.cli.running import run_command


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("genesuite", __doc__)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    evaluate.configure(
        commands.add_parser(
            "evaluate", help=evaluate.__doc__, description=evaluate.__doc__, allow_abbrev=False
        )
    )
    return run_command(parser, argv)
