"""A consensus of evidence for eukaryotic genes, after Liu et al. (2008)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from genesuite.errors import InputError, warn
from genesuite.genes.evidence import PREDICTION, Source
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence as Contig
from genesuite.methods.evigan import default, paper, results
from genesuite.methods.evigan.calls import Weights
from genesuite.methods.evigan.claims import Checked, check
from genesuite.methods.evigan.model import FORMAT_VERSION, Model, Rated
from genesuite.methods.evigan.regions import Region, cut_regions, training_sample
from genesuite.methods.evigan.results import Consensus, Found
from genesuite.methods.evigan.segments import single_models

__all__ = ["FORMAT_VERSION", "Consensus", "Model", "combine", "train"]

Mapper = Callable[[Callable[[Region], Found], Sequence[Region]], Iterable[Found]]


def train(
    sequences: list[Contig],
    sources: list[Source],
    *,
    method: str = "default",
    table: int = 1,
    top: int | None = None,
    seed: int = 0,
    weights: Weights | None = None,
) -> Model:
    """Learn from the evidence alone. With `top`, train again on that many of the best sources."""
    used = [source for source in sources if source.weight > 0 and len(source)]
    if not used:
        raise InputError("no source holds evidence to combine; give at least one that does")
    regions, kinds = training_sample(cut_regions(sequences, used)), [s.kind for s in used]
    sample = [_checked(region, kinds, table, method) for region in regions]
    decoder: default.Default | paper.Paper | paper.Vote = paper.Vote(kinds)
    qualities: list[float | None] = [None] * len(used)
    if method == "default":
        decoder, qualities = default.train(sample, used, weights or default.shipped_weights())
    elif method == "paper":
        decoder, qualities, _ = paper.train(sample, kinds, seed)
    quality = dict(zip(used, qualities, strict=True))
    if top is not None and top < len(used):
        best = sorted(used, key=lambda source: -(quality[source] or 0))[:top]
        used = [source for source in used if source in best]
        again = train(sequences, used, method=method, table=table, seed=seed, weights=weights)
        decoder = again.decoder
    rated = (Rated(s.name, s.kind, s.weight, s.origins, quality.get(s), s in used) for s in sources)
    return Model(table, tuple(rated), decoder)


def combine(
    sequences: list[Contig],
    sources: list[Source],
    model: Model,
    *,
    transcripts: int = 1,
    mapper: Mapper = map,
) -> Consensus:
    """Decode with a model of these sources. Each sequence's result depends on no other.

    With `transcripts` above 1, the paper method gives up to that many for a gene, and the
    default all that are probable.
    """
    by_name = {source.name: source for source in sources}
    used = [by_name[rated.name] for rated in model.sources if rated.used]
    names, kinds = [s.name for s in used], [s.kind for s in model.sources if s.used]

    def decode(region: Region) -> Found:
        checked = _checked(region, kinds, model.genetic_code, model.method)
        return model.decoder.decode(checked, names, transcripts)

    parts: dict[str, list[Found]] = defaultdict(list)
    counts = {source.name: Counter[str]() for source in sources}
    for found in mapper(decode, cut_regions(sequences, used)):
        parts[found.sequence].append(found)
        for name, own in zip(names, found.counts, strict=True):
            counts[name].update(own)
    for source in sources:
        own = counts[source.name]
        own["set_aside"], own["read"] = len(source) - own["read"], len(source)
        _warn_of_faults(source, own, model.genetic_code)
    consensus = Consensus([], [], counts)
    for sequence in sequences:
        linear, code = replace(sequence, circular=False), genetic_code(model.genetic_code)
        annotation, loci = results.annotation(linear, code, parts[sequence.name])
        consensus.annotations.append(annotation)
        consensus.loci.extend((sequence.name, *locus) for locus in loci)
    if not any(annotation.genes for annotation in consensus.annotations):
        warn("no gene is probable; hits and hints need gene predictions or whole alignments too")
    return consensus


def _checked(region: Region, kinds: list[str], table: int, method: str) -> Checked:
    return check(
        region if method == "default" else single_models(region), kinds, genetic_code(table)
    )


def _warn_of_faults(source: Source, counts: Counter[str], table: int) -> None:
    if wrong := counts.pop("wrong_phases", 0):
        warn(f"{source.name}: ignored wrong phases in {wrong} model(s)")
    checked = counts["read"] - counts["set_aside"]
    if counts["rejected"] > checked / (4 if source.kind == PREDICTION else 2):
        warn(
            f"{source.name}: rejected {counts['rejected']} of {checked} records, which do not fit "
            f"the sequence; check that they are for this assembly and for genetic code {table}"
        )
