"""Links, by which a gene passes from one ORF into another at a single wrong base."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bools, Floats, Ints

DELETION, INSERTION, SUBSTITUTION = range(3)  # the last has made a stop codon
WIDTHS = np.array([2, 4, 3])  # [kind]: the bases that the damaged codon has now
LONGEST_RUN = 8  # longer runs count as this long


@dataclass(frozen=True, eq=False)
class Links:
    source: Ints  # ORFs
    target: Ints
    kind: Ints
    site: Ints  # the likeliest
    leave: Ints  # the codon that holds that site, in the source's frame
    first_site: Ints  # the range of those at least a twentieth as likely
    last_site: Ints
    head: Floats  # the best coding score of a stretch that ends at the link
    tail: Floats  # and of one that begins there
    benefit: Floats  # of both, over the best stretch in either ORF alone
    by_run: Floats  # [link, run length - 1]: the summed weight of sites, without their rates

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, which: Bools) -> "Links":
        return Links(**{name: values[which] for name, values in vars(self).items()})

    def __add__(self, other: "Links") -> "Links":
        pairs = vars(self).items()
        return Links(**{name: np.concatenate([own, getattr(other, name)]) for name, own in pairs})

    @property
    def arrive(self) -> Ints:
        """The codon after that, in the target's frame."""
        arrive: Ints = self.leave + WIDTHS[self.kind]
        return arrive

    def weighted(self, rates: Floats) -> Floats:
        """[link, run length - 1], given rates[kind, run length - 1] of the indels.

        A substitution's weight holds its chance already.
        """
        weights: Floats = self.by_run * np.vstack([rates, np.ones(LONGEST_RUN)])[self.kind]
        return weights

    def at_other_rates(self, posterior: Floats, *, before: Floats, after: Floats) -> Floats:
        """About what a parse would make of each link's probability, if links seldom compete."""
        weight = posterior * self.weighted(after).sum(axis=1) / self.weighted(before).sum(axis=1)
        probability: Floats = weight / (weight + (1 - posterior).clip(0))
        return probability


_PLACES = "source", "target", "kind", "site", "leave", "first_site", "last_site"
NO_LINKS = Links(
    **dict.fromkeys(_PLACES, np.zeros(0, dtype=np.int64)),
    head=np.zeros(0),
    tail=np.zeros(0),
    benefit=np.zeros(0),
    by_run=np.zeros((0, LONGEST_RUN)),
)
