"""The work of phylo-annotate: read, call the library, write."""

import argparse
import difflib
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from genesuite.cli import checks, gene_outputs, viruses
from genesuite.cli.phylo_annotate import PROGRAM, report
from genesuite.cli.running import map_in_order
from genesuite.errors import InputError, UsageError, some, warn
from genesuite.genes.alignment import Alignment
from genesuite.genes.gene import Annotation
from genesuite.genes.overlap import Compared
from genesuite.genes.tree import Tree
from genesuite.genes.verdict import Verdict
from genesuite.io.alignments import read_alignment
from genesuite.io.formats import fasta, newick
from genesuite.io.formats.model import read_model
from genesuite.io.formats.newick import read_tree
from genesuite.io.reports import comparison, table
from genesuite.io.reports.verdicts import format_verdicts
from genesuite.io.text import label
from genesuite.methods.carry import AlignedReferences, Carried
from genesuite.methods.ssa import phylo
from genesuite.methods.ssa.phylo import Outcome
from genesuite.methods.ssa.phylo.turning import unmarked_circles

FEW_CHANGES = 0.05  # per site, on the whole tree
MUCH_MISALIGNED = 0.3  # of a row's bases
MOST_ROWS = 2000  # estimating a tree, and annotating every row, grow faster than the rows
SLOW_CELLS = 2_000_000  # rows times columns, from which the stages are announced


def run(args: argparse.Namespace) -> str:
    if args.verdicts and (not args.known or args.method == "paper"):
        raise UsageError("--verdicts needs --known and the default method")
    viruses.check_options(args, args.alignment, args.tree)
    alignment, tree, inputs = _read(args)
    model = None
    if args.model:
        model = read_model(args.model, PROGRAM, phylo.model.FORMAT_VERSION, phylo.Model.from_json)
    targets = [a for a in inputs if not args.target or a.sequence.name in args.target]
    carried = _carried(args, alignment, inputs, targets)
    known = {a.sequence.name: a.genes for a in targets}
    known |= {name: own.genes for name, own in carried.items() if own}
    if args.method == "paper":
        viruses.warn_of_paper_limits(targets)
    drawn = viruses.drawn(targets)

    def announce(stage: str) -> None:
        if alignment.cells.size > SLOW_CELLS and not args.quiet and sys.stderr.isatty():
            print(f"{PROGRAM}: {stage}", file=sys.stderr)

    def map_rows(annotate: Callable[[int], Compared], rows: Sequence[int]) -> list[Compared]:
        def lightened(row: int) -> Compared:
            found, name = annotate(row), alignment.names[row]
            annotation = viruses.only_needed(found.annotation, args, drawn)
            if name in carried:
                own = carried[name]
                annotation = (
                    own.joined(annotation) if own else replace(annotation, verdict=Verdict())
                )
            return replace(found, annotation=annotation)

        return map_in_order(lightened, rows, args, unit="row")

    outcome = phylo.annotate(
        alignment,
        tree,
        targets=[a.sequence.name for a in targets],
        method=args.method,
        table=args.genetic_code,
        known=known,
        model=model,
        map_rows=map_rows,
        announce=announce,
    )
    _warn_of(outcome)
    if args.method == "paper" and outcome.displaced:
        warn("--method paper still reads each row only on the strand that was given")
    lengths = "given" if tree and tree.has_lengths and not outcome.displaced else "estimated"
    return _write(
        args, alignment, outcome, {"topology": "given" if tree else "estimated", "lengths": lengths}
    )


def _read(args: argparse.Namespace) -> tuple[Alignment, Tree | None, list[Annotation]]:
    """Also each row with its known genes."""
    code = checks.chosen_code(args.genetic_code)
    source = label(args.alignment)
    alignment = read_alignment(args.alignment, args.circular, partial(viruses.check_length, source))
    if len(alignment) > MOST_ROWS and not (args.tree and args.target):
        raise InputError(
            f"{source}: {len(alignment):,} rows; over {MOST_ROWS:,} need both --tree (from "
            "FastTree, for example) and --target. ssa-annotate takes any number, unaligned"
        )
    for name in args.target or ():
        if name not in alignment.names:
            close = difflib.get_close_matches(name, alignment.names, 1)
            hint = f"did you mean {close[0]}?" if close else f"it has {some(alignment.names, 3)}"
            raise InputError(f"{source}: has no row {name!r} for --target; {hint}")
    inputs = viruses.with_known(args, list(alignment.sequences), code)
    viruses.warn_of_length(source, inputs)
    tree = read_tree(args.tree, alignment.names) if args.tree else None
    if tree and not tree.has_lengths:
        warn(f"{label(args.tree)}: lacks branch lengths, so they are estimated from the alignment")
    # The file of known genes may have shown a row to be circular.
    alignment = replace(alignment, sequences=tuple(a.sequence for a in inputs))
    if odd := unmarked_circles(alignment):
        warn(
            f"{source}: the rows look like circles that begin at different places "
            f"({some(odd, 3)}); if they are, give --circular, or genes over the ends are cut"
        )
    return alignment, tree, inputs


def _carried(
    args: argparse.Namespace,
    alignment: Alignment,
    rows: list[Annotation],
    targets: list[Annotation],
) -> dict[str, Carried | None]:
    """For each target that has no known genes, those of the closest row that has."""
    if args.method == "paper" or not any(row.genes for row in rows):
        return {}
    references = AlignedReferences(alignment, [row for row in rows if row.genes])
    bare = [a.sequence.name for a in targets if not a.genes]
    found = map_in_order(references.carried_to, bare, args, unit="row")
    return dict(zip(bare, found, strict=True))


def _warn_of(outcome: Outcome) -> None:
    if outcome.displaced:
        warn(
            f"the rows differ in origin or strand ({some(outcome.displaced, 3)} from the most "
            "typical), so they were turned and aligned afresh; positions are still each row's own"
        )
    if poor := [name for name, share in outcome.misaligned.items() if share > MUCH_MISALIGNED]:
        warn(
            f"much of {some(poor, 3)} is misaligned or too distant to compare; check that the rows "
            "are related and on one strand, and give --circular if they are circles"
        )
    if alike := [row for row in outcome.rows if row.changes_per_site < FEW_CHANGES]:
        names = some([row.annotation.sequence.name for row in alike], 3)
        warn(
            f"the alignment adds little for {names} (at most "
            f"{max(row.changes_per_site for row in alike):.3f} changes per site), so the genes are "
            "much as one sequence gives them; add more distant relatives"
        )
    viruses.warn_of_unsettled([row.annotation for row in outcome.rows])
    viruses.warn_of_verdicts([row.annotation for row in outcome.rows])


def _write(
    args: argparse.Namespace, alignment: Alignment, outcome: Outcome, origin: dict[str, str]
) -> str:
    rows = {row.annotation.sequence.name: row for row in outcome.rows}
    found = []
    for name, row in rows.items():
        details = {"changes_per_site": row.changes_per_site, "misaligned": outcome.misaligned[name]}
        details = {key: round(value, 4) for key, value in details.items()}
        found.append(replace(row.annotation, details={**row.annotation.details, **details}))
    findings: dict[str, object] = {
        "alignment": {"rows": len(alignment), "columns": alignment.cells.shape[1]}
        | ({"displaced": outcome.displaced} if outcome.displaced else {}),
        "tree": {**origin, "length": round(float(outcome.tree.length.sum()), 4)},
    }
    summary = gene_outputs.write_annotations(
        args,
        PROGRAM,
        found,
        viruses.used(args) | {"targets": args.target},
        findings | ({"evolution": outcome.evolution} if outcome.evolution else {}),
        partial(report.add_to_report, outcome),
        {name: comparison.synonymous_curve(rows[name]) for name in viruses.drawn(found)},
        candidates=table.format_candidates,
        regions=table.format_regions,
        verdicts=format_verdicts,
        overlaps=lambda _: comparison.format_overlaps(outcome.rows),
        groups=lambda _: comparison.format_groups(alignment, found),
        synonymous=lambda _: comparison.format_synonymous(outcome.rows),
        ungapped=fasta.format_sequences,
        save_tree=lambda _: newick.format_tree(outcome.tree, alignment.names),
    )
    read = (
        f"{PROGRAM}: annotated {len(found):,} of {len(alignment):,} row(s), on "
        f"{'the given' if origin['topology'] == 'given' else 'an estimated'} tree of "
        f"{outcome.tree.length.sum():.2f} changes per site"
    )
    fitted = [f"{k} {v:.3g}" for k, v in outcome.evolution.items() if isinstance(v, float)]
    return (
        "; ".join([read, ", ".join(fitted)] if fitted else [read]) + summary[summary.index("\n") :]
    )
