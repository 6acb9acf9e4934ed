"""Options that mean the same in every tool."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

from genesuite import __version__
from genesuite.errors import InputError, UsageError, warn

if TYPE_CHECKING:
    from genesuite.genes.genetic_code import GeneticCode


def new_parser(program: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=program, description=description, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"{program} {__version__}")
    return parser


def add_method(parser: argparse.ArgumentParser, paper: str) -> None:
    parser.add_argument(
        "--method",
        choices=("default", "paper"),
        default="default",
        help=f"'paper' is the algorithm of {paper} as published; the default is more accurate",
    )


def add_sequence_options(
    parser: argparse.ArgumentParser, code: int | None = 1, detected: str = "11, or 4 if detected"
) -> None:
    parser.add_argument(
        "--genetic-code",
        type=int,
        default=code,
        metavar="N",
        help=f"NCBI translation table (default: {code or detected})",
    )
    parser.add_argument(
        "--circular", action="store_true", help="treat every record as circular, even if unmarked"
    )


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads", type=at_least(1), default=1, metavar="N", help="cores to use (default: 1)"
    )


def add_quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quiet", action="store_true", help="print only warnings and errors")


def at_least(lowest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < lowest:
            raise argparse.ArgumentTypeError(f"needs a whole number from {lowest}, not {text!r}")
        return int(text)

    return whole_number


def check_model(args: argparse.Namespace, method: str, table: int) -> None:
    """Refuse options that contradict the saved model."""
    if method != args.method:
        raise InputError(f"{args.model}: was saved with --method {method}; use that method")
    if args.genetic_code not in (None, table):
        raise InputError(f"{args.model}: is for genetic code {table}; leave out --genetic-code")


def check_code(table: int) -> None:
    from genesuite.genes.genetic_code import TABLES

    if table not in TABLES:
        raise UsageError(f"--genetic-code must be one of {', '.join(map(str, TABLES))}")


def chosen_code(table: int) -> "GeneticCode":
    from genesuite.genes.genetic_code import genetic_code

    check_code(table)
    code = genetic_code(table)
    if code.dual_use:
        warn(
            f"table {table} reads {', '.join(code.dual_use)} as stops or as amino acids, "
            "by context; they are taken as stops, so genes may end early"
        )
    return code
