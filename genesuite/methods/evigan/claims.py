"""What the sources claim about one strand, once their records have been checked against it."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.methods.evigan.chains import Chains, Table, Transcripts


@dataclass(frozen=True, eq=False)
class Blocks(Table):
    source: Ints
    left: Ints
    right: Ints
    frame: Ints  # or UNKNOWN


@dataclass(frozen=True, eq=False)
class Signals(Table):
    """Introns; or starts, stops or lone splice sites, whose left and right are the same."""

    source: Ints
    left: Ints
    right: Ints
    depth: Floats  # models, alignments or reads


@dataclass(frozen=True, eq=False)
class Models(Table):
    source: Ints
    depth: Floats
    transcripts: Transcripts


@dataclass(frozen=True, eq=False)
class Claims:
    """The same claim may be listed many times, and then its depths add up."""

    sources: int
    models: Models
    hints: Transcripts  # completed by us, so no source's own word
    signals: dict[str, Signals]  # by kind
    blocks: Blocks  # exons
    spans: Blocks  # whole genes and alignments
    transcribed: Models  # whole transcripts with their UTRs

    def __bool__(self) -> bool:
        return bool(self.spans) or any(self.signals.values())


_NONE = np.zeros(0, dtype=np.int64)
NO_BLOCKS = Blocks(_NONE, _NONE, _NONE, _NONE)
NO_SIGNALS = Signals(_NONE, _NONE, _NONE, np.zeros(0))
NO_TRANSCRIPTS = Transcripts.whole(Chains.of([]))
NO_MODELS = Models(_NONE, np.zeros(0), NO_TRANSCRIPTS)
