"""Find genes, overlapping ones included, in RNA virus genomes. Each record is one genome."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from genesuite.cli import gene_outputs, options
from genesuite.cli.running import map_in_order, run_command
from genesuite.errors import InputError, UsageError, some, warn

if TYPE_CHECKING:
    from genesuite.genes.gene import Annotation

PROGRAM = "ssa-annotate"
UNUSUAL_LENGTH, MAX_LENGTH = 100_000, 1_000_000


def build_parser() -> argparse.ArgumentParser:
    parser = options.new_parser(PROGRAM, __doc__)
    parser.add_argument("genomes", metavar="GENOMES", help="FASTA or GenBank; - is standard input")
    options.add_method(parser, "McCauley & Hein (2006)")
    options.add_sequence_options(parser)
    parser.add_argument(
        "--known",
        metavar="ANNOTATION",
        help="take these genes (GFF3, GTF or GenBank) as certain, and look for others",
    )
    parser.add_argument(
        "--model", metavar="JSON", help="refitted parameters for the default method"
    )
    options.add_threads(parser)
    options.add_quiet(parser)
    gene_outputs.add_outputs(
        parser,
        candidates="ORFs that were not called, ranked by probability",
        regions="stretches with one set of coding frames, and their mean posterior",
    )
    parser.set_defaults(run=run)
    return parser


def run(args: argparse.Namespace) -> str:
    if args.method == "paper" and (args.model or args.candidates):
        raise UsageError("--model and --candidates need the default method")
    gene_outputs.check_outputs(args, args.genomes, args.known, args.model)
    inputs = _read(args)

    from genesuite.io import table
    from genesuite.io.model import read_model
    from genesuite.methods import ssa

    model = None
    if args.model:
        model = read_model(args.model, PROGRAM, ssa.model.FORMAT_VERSION, ssa.Model.from_json)
    if args.method == "paper":
        _warn_of_paper_limits(inputs)

    def annotate(given: "Annotation") -> "Annotation":
        found = ssa.annotate(
            given.sequence,
            method=args.method,
            table=given.code.table,
            known=given.genes,
            model=model,
        )
        return gene_outputs.only_needed(found, args)

    found = map_in_order(annotate, inputs, args, unit="genome")
    if unsettled := [a.sequence.name for a in found if a.details.get("converged") is False]:
        warn(f"Baum-Welch reached its limit of rounds on {some(unsettled)}")
    used = {"method": args.method, "genetic_code": args.genetic_code, "circular": args.circular}
    used |= {"known": bool(args.known), "model": "given" if args.model else "shipped"}
    return gene_outputs.write_annotations(
        args,
        PROGRAM,
        found,
        used,
        {},
        candidates=table.format_candidates,
        regions=table.format_regions,
    )


def _read(args: argparse.Namespace) -> list["Annotation"]:
    """Each genome with its known genes."""
    from genesuite.genes.gene import Annotation
    from genesuite.io.annotations import read_known
    from genesuite.io.sequences import read_sequences
    from genesuite.io.text import label

    code = options.chosen_code(args.genetic_code)
    sequences, source = read_sequences(args.genomes, args.circular), label(args.genomes)
    if too_long := [s.name for s in sequences if len(s) > MAX_LENGTH]:
        raise InputError(
            f"{source}: {some(too_long)}: over {MAX_LENGTH:,} bases, so no RNA virus; "
            "use a gene finder for cells or DNA viruses"
        )
    if long := [s.name for s in sequences if len(s) > UNUSUAL_LENGTH]:
        warn(f"{source}: {some(long)}: longer than any RNA virus, so the calls may be poor")
    if args.known:
        return read_known(args.known, code, sequences)
    return [Annotation(sequence, code, ()) for sequence in sequences]


def _warn_of_paper_limits(inputs: list["Annotation"]) -> None:
    from genesuite.methods.ssa.paper import can_force

    if circular := [a.sequence.name for a in inputs if a.sequence.circular]:
        warn(f"--method paper reads circular genomes as linear: {some(circular)}")
    unforced = [
        gene.name or f"{a.sequence.name}:{gene.left + 1}"
        for a in inputs
        for gene in a.genes
        if not can_force(gene, a.sequence, a.code)
    ]
    if unforced:
        warn(
            "--method paper can force only AUG-to-stop genes on the given strand; "
            f"these known genes are only copied to the output: {some(unforced)}"
        )


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(build_parser(), argv)
