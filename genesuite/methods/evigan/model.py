"""A trained model: its sources, and the parameters of one method."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np

from genesuite.arrays import Floats
from genesuite.genes import evidence as ev
from genesuite.genes.evidence import KINDS, Origin
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import N
from genesuite.methods.evigan.calls import Weights
from genesuite.methods.evigan.codons import CODONS
from genesuite.methods.evigan.default import Default
from genesuite.methods.evigan.network import MOVES
from genesuite.methods.evigan.paper import Paper, Vote
from genesuite.methods.evigan.pool import GRADES, SIGNALS
from genesuite.methods.evigan.ratings import LOG_LENGTHS, TINY, WINDOWS, Ratings
from genesuite.methods.evigan.segments import CLASSES, SYMBOLS
from genesuite.parameters import array, named_weights
from genesuite.signals.splicing import SiteProfile

FORMAT_VERSION = 2
# Beyond these, a saved number is damaged.
_ROUNDED_ONE = 1.001
_MOST_LOG_ODDS = 100
# What a model of format 1 lacks, with the values that have no effect.
_SINCE_FORMAT_1 = {
    "codons": [0] * CODONS,
    ev.START: [[0] * (N + 1)] * len(WINDOWS[ev.START]),
    "soft_masked": False,
    "reach": 0,
    "screens": False,
}


@dataclass(frozen=True)
class Rated:
    name: str
    kind: str
    weight: float
    origins: tuple[Origin, ...]
    quality: float | None
    used: bool = True  # not if it is left out, beyond the top k, or of repeats, which do not vote


@dataclass(frozen=True, eq=False)
class Model:
    genetic_code: int
    sources: tuple[Rated, ...]
    decoder: Default | Paper | Vote  # for the sources in use
    soft_masked: bool = False  # lower case marks repeats

    @property
    def screens(self) -> bool:
        """Whether it heeds whole long reads, repeats and pseudogenes. The paper does not."""
        return isinstance(self.decoder, Default) and self.decoder.screens

    @property
    def method(self) -> str:
        return type(self.decoder).__name__.lower()

    def to_json(self) -> dict[str, object]:
        own: dict[str, object] = {}
        if isinstance(self.decoder, Paper):
            own = {"shown": self.decoder.shown.tolist(), "taken": self.decoder.taken.tolist()}
        elif isinstance(self.decoder, Default):
            ratings = self.decoder.ratings
            own = {name: getattr(ratings, name).tolist() for name in _shapes(0)}
            own |= {kind: sites.log_odds.tolist() for kind, sites in ratings.sites.items()}
            own |= {"soft_masked": self.soft_masked, "screens": self.screens}
            own |= {"partial": ratings.partial.astype(int).tolist(), "reach": ratings.reach}
            own["weights"] = asdict(self.decoder.weights)
        head = {"method": self.method, "genetic_code": self.genetic_code}
        return {**head, "sources": list(map(asdict, self.sources)), **own}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        sources = tuple(map(_source, saved["sources"]))
        used = [source for source in sources if source.used]
        if not used or len({source.name for source in sources}) < len(sources):
            raise ValueError("its sources are missing or repeated")
        saved = {**_SINCE_FORMAT_1, "recall": [0] * len(used), "partial": [0] * len(used), **saved}
        kinds = [source.kind for source in used]
        decoder: Default | Paper | Vote = Vote(kinds)
        if saved["method"] == "paper":
            shown = _array(saved, "shown", (len(used), CLASSES, SYMBOLS, SYMBOLS), TINY, 1)
            decoder = Paper(kinds, shown, _array(saved, "taken", (MOVES,), TINY, 1 - 1e-12))
        elif saved["method"] == "default":
            sites = {
                kind: SiteProfile(own.start, _array(saved, kind, (len(own), N + 1)))
                for kind, own in WINDOWS.items()
            }
            tables = {name: _array(saved, name, *own) for name, own in _shapes(len(used)).items()}
            priors = np.array([source.weight for source in used])
            weights = {
                part.name: named_weights(saved["weights"][part.name]) for part in fields(Weights)
            }
            if not all(weights.values()):
                raise ValueError("its weights are missing")
            ratings = Ratings(
                kinds,
                priors,
                partial=_array(saved, "partial", (len(used),), 0, 1) > 0,
                reach=float(_array(saved, "reach", (), 0, 1)),
                forgiveness=float(_flag(saved, "screens")),
                sites=sites,
                **tables,
            )
            decoder = Default(ratings, Weights(**weights), _flag(saved, "screens"))
        elif saved["method"] != "vote":
            raise ValueError(f"there is no method {saved['method']!r}")
        table = genetic_code(saved["genetic_code"]).table
        return cls(table, sources, decoder, soft_masked=_flag(saved, "soft_masked"))


def _shapes(sources: int) -> dict[str, tuple[tuple[int, ...], float, float]]:
    return {
        "agreement": ((sources, len(SIGNALS)), 0, 1),
        "recall": ((sources,), 0, 1),
        "precision": ((sources, len(SIGNALS), GRADES), 0, _ROUNDED_ONE),
        "share": ((sources,), 0, _ROUNDED_ONE),
        "intron_lengths": (LOG_LENGTHS.shape, -_MOST_LOG_ODDS, _MOST_LOG_ODDS),
        "codons": ((CODONS,), -_MOST_LOG_ODDS, _MOST_LOG_ODDS),
    }


def _array(
    saved: Mapping[str, Any],
    name: str,
    shape: tuple[int, ...],
    low: float = -_MOST_LOG_ODDS,
    high: float = _MOST_LOG_ODDS,
) -> Floats:
    return array(saved[name], shape, low=low, high=high, name=name)


def _flag(saved: Mapping[str, Any], name: str) -> bool:
    if not isinstance(saved[name], bool):
        raise ValueError(f"{name} is damaged")
    return bool(saved[name])


def _source(saved: Mapping[str, Any]) -> Rated:
    if saved["kind"] not in KINDS:
        raise ValueError(f"there is no kind {saved['kind']!r}")
    origins = tuple(Origin(*map(str, origin)) for origin in saved["origins"])
    weight = float(_array(saved, "weight", (), 0, ev.MOST_WEIGHT))
    quality = (
        None if saved["quality"] is None else float(_array(saved, "quality", (), 0, _ROUNDED_ONE))
    )
    return Rated(str(saved["name"]), saved["kind"], weight, origins, quality, _flag(saved, "used"))
