"""The work of genesuite tracks: read, call the library, write."""

import argparse
import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from genesuite.cli.checks import chosen_code
from genesuite.cli.tracks import OUTPUTS
from genesuite.errors import UsageError, some, warn
from genesuite.genes.feature import density
from genesuite.intervals import Track
from genesuite.io.formats import bed
from genesuite.io.formats.bigwig import format_tracks
from genesuite.io.outputs import STANDARD_OUTPUT, check_paths, new_folder, write_outputs
from genesuite.io.sequences import read_sequences
from genesuite.io.tracks import hub, indexed, views
from genesuite.io.tracks.reading import Drawn, read_features


def run(args: argparse.Namespace) -> str:
    if args.bgzip in (*STANDARD_OUTPUT, os.devnull):
        raise UsageError("--bgzip needs a file name, as its index goes beside it")
    if args.hub and len((args.hub_email or "").split()) != 1:
        raise UsageError("--hub needs --hub-email ADDRESS")
    if len((args.hub_assembly or "none").split()) != 1:
        raise UsageError("--hub-assembly is one word, such as dm6")
    with new_folder(args.hub):
        return _convert(args)


def _only(drawn: list[Drawn], kinds: list[str]) -> list[Drawn]:
    present = sorted(
        {feature.kind for own in drawn for top in own.features for feature in top.walk()}
    )
    if present and (missing := [kind for kind in kinds if kind not in present]):
        warn(f"no feature has the type {some(missing)}; the file has {some(present)}")
    return [replace(own, features=views.of_kinds(own.features, kinds)) for own in drawn]


def _usual_window(longest: int) -> int:
    """The power of ten that gives the longest sequence 100 to 1,000 windows, and at least 10."""
    return int(10 ** max(len(str(longest)) - 3, 1))


def _densities(drawn: list[Drawn], window: int) -> dict[str, Track]:
    return {own.sequence.name: density(own.features, len(own.sequence), window) for own in drawn}


def _convert(args: argparse.Namespace) -> str:
    paths = {name: path for name in ("output", *OUTPUTS) if (path := getattr(args, name))}
    in_hub = ["hub.txt", hub.FEATURES, hub.DENSITY, *[hub.GENOME] * (not args.hub_assembly)]
    paths |= {name: str(Path(args.hub, name)) for name in in_hub if args.hub}
    indexes = [f"{args.bgzip}.{kind}" for kind in ("tbi", "csi") if args.bgzip]
    check_paths([*paths.values(), *indexes], [args.annotation, *filter(None, [args.genome])])

    genome = read_sequences(args.genome) if args.genome else None
    code = chosen_code(args.genetic_code)
    drawn = read_features(args.annotation, code, genome, args.circular, with_notes=False)
    if args.feature:
        drawn = _only(drawn, args.feature)
    sizes = {own.sequence.name: len(own.sequence) for own in drawn}
    if hub.GENOME in paths and not any(own.sequence.letters.strip("N") for own in drawn):
        raise UsageError("a hub needs the bases from --genome, or else --hub-assembly")
    window = args.window or _usual_window(max(sizes.values()))
    gff3 = views.format_gff3(drawn)
    shown = [(own.sequence, list(views.flat(own.features))) for own in drawn]
    rows = cache(lambda: list(bed.bed_lines(shown)))
    bigbed = cache(lambda: indexed.format_bigbed(rows(), sizes))
    bigwig = cache(lambda: format_tracks(_densities(drawn, window)))
    writers: dict[str, Callable[[], bytes]] = {
        "output": lambda: gff3,
        "bed": lambda: bed.format_lines(rows()),
        **dict.fromkeys(("bigbed", hub.FEATURES), bigbed),
        **dict.fromkeys(("bigwig", hub.DENSITY), bigwig),
        "hub.txt": lambda: hub.format_hub(args.hub_name, args.hub_email, args.hub_assembly, drawn),
        hub.GENOME: lambda: indexed.format_two_bit([own.sequence for own in drawn]),
    }
    contents = {path: writers[name]() for name, path in paths.items() if name != "bgzip"}
    if args.bgzip:
        csi = max(sizes.values()) >= indexed.TABIX_LIMIT
        contents[args.bgzip], contents[indexes[csi]] = indexed.bgzip_with_index(gff3, csi)
    write_outputs(contents)
    features = [feature for _, own in shown for feature in own]
    return (
        f"genesuite tracks: read {len(features):,} feature(s) on {len(drawn):,} sequence(s), "
        f"{sum(feature.cds is not None for feature in features):,} of them coding\n"
        f"genesuite tracks: wrote {len(contents)} file(s)"
    )
