"""Utilities for the output of gene finders."""

import argparse
from collections.abc import Sequence

from genesuite.cli import evaluate, tracks
from genesuite.cli.options import new_parser
from genesuite.cli.running import run_command


def build_parser() -> argparse.ArgumentParser:
    parser = new_parser("genesuite", __doc__)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, module in {"evaluate": evaluate, "tracks": tracks}.items():
        text = module.__doc__
        module.configure(commands.add_parser(name, help=text, description=text, allow_abbrev=False))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(build_parser(), argv)
