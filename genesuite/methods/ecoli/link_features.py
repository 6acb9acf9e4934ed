"""What speaks for or against the link by which a candidate is entered, and a gene's parts.

Each clip marks where more of the same stops being more evidence.
"""

import numpy as np

from genesuite.arrays import Floats
from genesuite.finder.assembly import BLOCK_BITS, Assembly
from genesuite.finder.candidates import Candidates
from genesuite.finder.coding import GC_LEVELS, Singles
from genesuite.finder.links import SUBSTITUTION, Links
from genesuite.finder.training import Trainer
from genesuite.hmm.lattice import NO_LINK
from genesuite.hmm.weights import Columns
from genesuite.intervals import spread

LONG_PART = 900  # bases


def link_features(trainer: Trainer, candidates: Candidates) -> Columns:
    """For the candidates that begin or end at a link."""
    linked = candidates.linked
    link_in, begin = candidates.link_in[linked], candidates.begin[linked]
    entered, left = link_in != NO_LINK, candidates.link_out[linked] != NO_LINK
    by_link = _by_link(trainer.assembly, candidates.links, trainer.own, trainer.generic)
    score = np.maximum(candidates.own_score[linked], candidates.generic_score[linked])
    part, length = score.clip(-10, 15) / 10, (candidates.end[linked] - begin).clip(6, LONG_PART)
    gc = GC_LEVELS[trainer.levels[begin >> BLOCK_BITS]]
    return {
        **{name: np.append(values, 0)[link_in] for name, values in by_link.items()},
        # Where stops are rare, wrong frames stay open for long and offer many more links.
        "link_in_high_gc": entered * 5 * (gc - 0.5).clip(0),
        "between_links": entered & left,
        "first_part_short": np.log(length / LONG_PART) * (left & ~entered),
        "first_part_coding": part * (left & ~entered),
        "last_part_coding": part * (entered & ~left),
    }


def own_coding(candidates: Candidates) -> Columns:
    """For all candidates of a parse with links, where a fragment may pass for a foreign gene."""
    return {"own_coding": candidates.own_score.clip(-20, 60) / 20}


def _by_link(assembly: Assembly, links: Links, own: Singles, generic: Singles) -> Columns:
    orfs = assembly.orfs
    which, start = spread(orfs.first_start[links.target], orfs.first_start[links.target + 1])

    def bridge(scores: Singles) -> Floats:
        """What one gene scores more than two."""
        alone = np.zeros(len(links))
        np.maximum.at(alone, which, scores[orfs.start[start] + 3].astype(float))
        return (scores[links.arrive] - scores[links.leave] - alone).clip(0, 25)

    smaller, by_own, by_generic = np.minimum(links.head, links.tail), bridge(own), bridge(generic)
    return {
        "link": np.ones(len(links)),
        "false_stop": links.kind == SUBSTITUTION,
        "bridge": by_own,
        "generic_bridge": by_generic,
        # Waste is the source's tail beyond the link, which should read as the wrong frame.
        "waste": np.maximum(own[links.leave], generic[links.leave]).clip(-15, 15).astype(float),
        "log_smaller_side": np.log1p(smaller.clip(max=60)),
        "log_tail": np.log1p(links.tail.clip(0, 30)),
        "long_sides": np.log1p(smaller.clip(max=300) / 60),
        "waste_length": np.log1p((orfs.stop[links.source] - links.leave) / 30),
        "site_range": np.log1p((links.last_site - links.first_site) / 10),
        # Below zero if the join cuts into the best stretch of the stronger ORF.
        "off_core": (links.benefit - smaller).clip(-10),
    }
