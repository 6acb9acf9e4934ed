"""Find genes, overlapping ones included, in RNA virus genomes. Each record is one genome."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from genesuite.cli import gene_outputs, options, virus_options
from genesuite.cli.running import map_in_order, run_command

if TYPE_CHECKING:
    from genesuite.genes.gene import Annotation

PROGRAM = "ssa-annotate"


def build_parser() -> argparse.ArgumentParser:
    parser = options.new_parser(PROGRAM, __doc__)
    parser.add_argument("genomes", metavar="GENOMES", help="FASTA or GenBank; - is standard input")
    virus_options.add_options(parser)
    parser.set_defaults(run=run)
    return parser


def run(args: argparse.Namespace) -> str:
    virus_options.check_options(args, args.genomes)
    inputs = _read(args)

    from genesuite.io import table
    from genesuite.io.model import read_model
    from genesuite.methods import ssa

    model = None
    if args.model:
        model = read_model(args.model, PROGRAM, ssa.model.FORMAT_VERSION, ssa.Model.from_json)
    if args.method == "paper":
        virus_options.warn_of_paper_limits(inputs)

    def annotate(given: "Annotation") -> "Annotation":
        found = ssa.annotate(
            given.sequence,
            method=args.method,
            table=given.code.table,
            known=given.genes,
            model=model,
            genes_only=not (args.candidates or args.regions or args.bigwig or args.plot),
        )
        return gene_outputs.only_needed(found, args)

    found = map_in_order(annotate, inputs, args, unit="genome")
    virus_options.warn_of_unsettled(found)
    return gene_outputs.write_annotations(
        args,
        PROGRAM,
        found,
        virus_options.used(args),
        {},
        candidates=table.format_candidates,
        regions=table.format_regions,
    )


def _read(args: argparse.Namespace) -> list["Annotation"]:
    """Each genome with its known genes."""
    from genesuite.io.sequences import read_sequences
    from genesuite.io.text import label

    code = options.chosen_code(args.genetic_code)
    sequences = read_sequences(args.genomes, args.circular)
    return virus_options.with_known(args, sequences, code, label(args.genomes))


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(build_parser(), argv)
