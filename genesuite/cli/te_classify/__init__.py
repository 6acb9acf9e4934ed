"""Tell transposons from host genes by their composition, and clean a repeat library."""

import argparse
from collections.abc import Sequence

from genesuite.cli import options
from genesuite.cli.running import run_command
from genesuite.cli.te_classify import (
    classify,
    clean,
    coding,
    compare,
    cross_validate,
    segment,
    train,
)
from genesuite.cli.te_classify.shared import PROGRAM


def build_parser() -> argparse.ArgumentParser:
    parser = options.new_parser(PROGRAM, __doc__)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for module in train, classify, clean, segment, coding, compare, cross_validate:
        name, text = module.__name__.rpartition(".")[2].replace("_", "-"), module.__doc__
        command = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        module.configure(command)
        options.add_threads(command)
        options.add_quiet(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(build_parser(), argv)
