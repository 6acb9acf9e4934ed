"""A consensus of evidence for eukaryotic genes, after Liu et al. (2008)."""

import itertools
from collections import Counter, defaultdict
from dataclasses import replace

from genesuite.errors import InputError, warn
from genesuite.genes.evidence import PREDICTION, REPEATS, Source
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence as Contig
from genesuite.methods.evigan import default, misfits, paper, pseudogenes, results
from genesuite.methods.evigan.calls import Weights
from genesuite.methods.evigan.checking import Checked, check
from genesuite.methods.evigan.model import FORMAT_VERSION, Model, Rated
from genesuite.methods.evigan.regions import Evidence, Region, in_batches
from genesuite.methods.evigan.results import BatchCalls, Consensus, RegionCalls
from genesuite.methods.evigan.segments import single_models
from genesuite.methods.mapping import Mapper

__all__ = ["FORMAT_VERSION", "Consensus", "Model", "annotate", "combine", "train"]

ALL_LOWER = 0.98  # the share of lower case above which it is no mask; wheat has 0.9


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
    return _train(sequences, sources, method, table, top, seed, weights)[0]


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
    if not model.screens:
        used = [replace(source, reads={}) for source in used]
    evidence = Evidence(sequences, used, _repeats(_marking(sources, model)), model.soft_masked)
    return _combine(sources, model, evidence, [], transcripts, mapper)


def annotate(
    sequences: list[Contig],
    sources: list[Source],
    *,
    method: str = "default",
    table: int = 1,
    top: int | None = None,
    seed: int = 0,
    weights: Weights | None = None,
    transcripts: int = 1,
    mapper: Mapper = map,
) -> tuple[Model, Consensus]:
    """`train`, then `combine`, without reading the training regions twice."""
    model, evidence, sample = _train(sequences, sources, method, table, top, seed, weights)
    return model, _combine(sources, model, evidence, sample, transcripts, mapper)


def _train(
    sequences: list[Contig],
    sources: list[Source],
    method: str,
    table: int,
    top: int | None,
    seed: int,
    weights: Weights | None,
) -> tuple[Model, Evidence, list[Checked]]:
    if method not in ("default", "paper", "vote"):
        raise ValueError(f"unknown method {method!r}")
    heeded = [source for source in sources if source.weight > 0]
    used = list(filter(_has_genes, heeded))
    if not used:
        raise InputError("no source holds evidence to combine; give at least one that does")
    soft_masked = method == "default" and _is_soft_masked(sequences)
    evidence, kinds = (
        Evidence(sequences, used, _repeats(heeded), soft_masked),
        [s.kind for s in used],
    )
    batches = _batches(evidence.training_sample(), method)
    sample = [_checked(evidence, regions, table, method) for regions in batches]
    by_batch = [checked.counts() for checked in sample]
    for index, source in enumerate(used):
        counts = sum((own[index] for own in by_batch), Counter[str]())
        misfits.judge(source.name, source.kind, counts, table)
    decoder: default.Default | paper.Paper | paper.Vote = paper.Vote(kinds)
    qualities: list[float | None] = [None] * len(used)
    if method == "default":
        decoder, qualities = default.train(sample, evidence, weights or default.shipped_weights())
    elif method == "paper":
        decoder, qualities, _ = paper.train(sample, kinds, seed)
    quality = dict(zip(used, qualities, strict=True))
    dropped = _beyond_the_top(quality, top) if top else _harmful(used, sample, decoder)
    if dropped:
        rest = [source for source in heeded if source not in dropped]
        again, evidence, sample = _train(sequences, rest, method, table, None, seed, weights)
        used, decoder = evidence.sources, again.decoder
        if not top:
            quality = {s: rated.quality for s, rated in zip(rest, again.sources, strict=True)}
    rated = (
        Rated(s.name, s.kind, s.weight, s.origins, quality=quality.get(s), used=s in used)
        for s in sources
    )
    return Model(table, tuple(rated), decoder, soft_masked), evidence, sample


def _beyond_the_top(quality: dict[Source, float | None], top: int) -> list[Source]:
    return sorted(quality, key=lambda source: -(quality[source] or 0))[top:]


def _harmful(used: list[Source], sample: list[Checked], decoder: object) -> list[Source]:
    if not isinstance(decoder, default.Default):
        return []
    found = list(itertools.compress(used, default.harmful_sources(sample, decoder)))
    for source in found:
        warn(
            f"{source.name}: left out, as it covers only a part of the genes, and its models look "
            "worse than the best finder's; to use it anyway, give it a weight above 1"
        )
    return found


def _has_genes(source: Source) -> bool:
    """Or signals of genes, and not only repeats or pseudogenes."""
    chains = (chain for own in source.chains.values() for chain in own if not chain.pseudogene)
    return source.kind != REPEATS and (any(chains) or any(source.signals.values()))


def _is_soft_masked(sequences: list[Contig]) -> bool:
    """Some genomes are wholly in lower case, which then marks nothing."""
    lower = sum(int.from_bytes(own.soft_mask).bit_count() for own in sequences)
    return lower > 0 and lower < ALL_LOWER * sum(len(s) - s.letters.count("N") for s in sequences)


def _marking(sources: list[Source], model: Model) -> list[Source]:
    """The sources whose repeats and pseudogenes count."""
    heeded = {rated.name for rated in model.sources if rated.weight > 0}
    return [source for source in sources if source.name in heeded and model.screens]


def _repeats(sources: list[Source]) -> list[Source]:
    return [source for source in sources if source.kind == REPEATS]


def _batches(regions: list[Region], method: str) -> list[list[Region]]:
    """The paper's network would let an intron lead from one region into the next."""
    return in_batches(regions) if method == "default" else [[region] for region in regions]


def _combine(
    sources: list[Source],
    model: Model,
    evidence: Evidence,
    sample: list[Checked],
    transcripts: int,
    mapper: Mapper,
) -> Consensus:
    """`sample` has the batches that are checked already. It is emptied, to free their memory."""
    names = [source.name for source in model.sources if source.used]
    ready = {checked.batch.regions[0]: checked for checked in sample}
    batches = [checked.batch.regions for checked in sample]
    sample.clear()
    taken = {region for regions in batches for region in regions}
    batches += _batches([own for own in evidence.regions if own not in taken], model.method)

    def decode(regions: list[Region]) -> BatchCalls:
        checked = ready.pop(regions[0], None) or _checked(
            evidence, regions, model.genetic_code, model.method
        )
        return model.decoder.decode(checked, names, transcripts)

    parts: dict[str, list[RegionCalls]] = defaultdict(list)
    counts = {source.name: Counter[str]() for source in sources}
    for found in mapper(decode, batches):
        for calls in found.regions:
            parts[calls.sequence].append(calls)
        for name, own in zip(names, found.counts, strict=True):
            counts[name].update(own)
    marking = _marking(sources, model)
    for source in sources:
        own = counts[source.name]
        is_mask = source.kind == REPEATS and source in marking
        own["set_aside"], own["read"] = 0 if is_mask else len(source) - own["read"], len(source)
        if source.kind == PREDICTION:
            misfits.judge(source.name, source.kind, own, model.genetic_code)
        misfits.warn_of_faults(source.name, source.kind, own, model.genetic_code)
    consensus, code = Consensus([], [], counts), genetic_code(model.genetic_code)
    marked = pseudogenes.marked_by(marking)
    for sequence in evidence.sequences:
        linear = replace(sequence, circular=False) if sequence.circular else sequence
        regions = sorted(parts.pop(sequence.name, ()), key=lambda calls: calls.start)
        loci = [locus for calls in regions for locus in calls.loci]
        if sequence.name in marked:
            loci = pseudogenes.replaced(loci, marked[sequence.name])
        annotation, listed = results.annotation(linear, code, loci, regions)
        consensus.annotations.append(annotation)
        consensus.loci.extend(listed)
    if not any(annotation.genes for annotation in consensus.annotations):
        warn("no gene is probable; hits and hints need gene predictions or whole alignments too")
    return consensus


def _checked(evidence: Evidence, regions: list[Region], table: int, method: str) -> Checked:
    names, kinds = [s.name for s in evidence.sources], [s.kind for s in evidence.sources]
    batch = evidence.batch(regions)
    checked = check(
        batch if method == "default" else single_models(batch), kinds, genetic_code(table)
    )
    misfits.judge_regions(checked, names, kinds, table)
    return checked
