"""Sorting a repeat library into families to keep, host genes, and those in doubt."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from genesuite.methods.te.calls import COMPOSITION, DOUBTS, PROFILE, Calls
from genesuite.methods.te.taxonomy import ALL_ORDERS, CLASS2, GENE, LABELS

KEPT, HOST, UNCERTAIN = "kept", "host_gene", "uncertain"
DOUBTFUL = 0.5  # the probability of gene from which an Unknown family is set aside
HOST_CUTOFF = 0.98  # that of host DNA from which it is set aside as a host gene
LABELLED_CUTOFF = 0.99  # or if its library calls it a transposon
CAUTION = 4  # times the doubt counts where composition has spoken, which is too sure of genes
LONGEST_HOST = 5000  # bases; a longer one is as often an element whose proteins no profile knows


class Verdict(NamedTuple):
    file: str
    reason: str
    new_label: str | None = None
    disagrees: bool = False  # with the label that the library gives


def _host_cutoffs(given: list[str], lengths: Iterable[int]) -> list[float]:
    return [
        math.inf if length > LONGEST_HOST else LABELLED_CUTOFF if claim in LABELS else HOST_CUTOFF
        for claim, length in zip(given, lengths, strict=True)
    ]


def sort_library(
    given: list[str],
    calls: Calls,
    threshold: float,
    lengths: Iterable[int],
    cutoff: float | None = None,
) -> list[Verdict]:
    """`given` says what each header claims: class1, class2, unknown or another kind of repeat.

    A host gene needs its cutoff as well as the threshold, and must match no profile.
    `cutoff` is that of a model that is used alone.
    """
    labels, orders = calls.labels(threshold), calls.order_names(threshold)
    notes, names, verdicts = calls.notes(threshold), calls.classifications(threshold), []
    cutoffs = _host_cutoffs(given, lengths) if cutoff is None else [cutoff] * len(given)
    is_too_sure = calls.support[:, COMPOSITION, GENE] & (cutoff is None)
    host = 1 - calls.transposon * np.where(is_too_sure, CAUTION, 1)
    for n, (claim, label) in enumerate(zip(given, labels, strict=True)):
        curated = claim in LABELS
        gene = float(calls.probabilities[n, GENE] * (1 - calls.noncoding[n]))
        coding = calls.codes_like_host[n] and gene >= DOUBTFUL
        if not curated and claim != "unknown":
            verdict = Verdict(KEPT, "not_a_transposon_label")
        elif calls.doubts[n]:
            verdict = Verdict(KEPT, DOUBTS[calls.doubts[n]])
        elif label == "gene" and host[n] >= cutoffs[n] and not calls.support[n, PROFILE].any():
            verdict = Verdict(HOST, "host_gene", disagrees=curated)
        elif label == "gene" or (
            (gene >= DOUBTFUL or notes[n] == "host_like_but_not_coding") and not curated
        ):
            reason = "may_be_gene" if coding else "host_like_but_not_coding"
            verdict = Verdict(UNCERTAIN, reason, disagrees=curated)
        elif curated:
            reason = {claim: "agrees", "unknown": notes[n]}.get(label, "other_class")
            verdict = Verdict(KEPT, reason, disagrees=reason == "other_class")
        elif label == "unknown":
            verdict = Verdict(KEPT, "unsure")
        # DNA is also the name of class II as a whole. Class I has no such name.
        elif order := orders[n] or ("DNA" if label == LABELS[CLASS2] else None):
            name = names[n] if "/" in names[n] else ALL_ORDERS[order].library_name
            verdict = Verdict(KEPT, "labelled", name)
        else:
            verdict = Verdict(KEPT, "class1_of_unsure_order")
        verdicts.append(verdict)
    return verdicts
