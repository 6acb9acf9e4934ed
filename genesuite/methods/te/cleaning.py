"""Sorting a repeat library into families to keep, host genes, and those in doubt."""

from typing import NamedTuple

from genesuite.methods.te.calls import DOUBTS, Calls
from genesuite.methods.te.examples import CLASS2, GENE, LABELS

KEPT, HOST, UNCERTAIN = "kept", "host_gene", "uncertain"
# By order, in RepeatMasker's vocabulary.
NEW_LABELS = {order: f"{order}/Unknown" for order in ("LTR", "LINE", "SINE", "DNA")} | {
    "RC": "RC/Helitron"
}


class Verdict(NamedTuple):
    file: str
    reason: str
    new_label: str | None = None
    disagrees: bool = False  # with the label that the library gives


def sort_library(given: list[str], calls: Calls, threshold: float) -> list[Verdict]:
    """`given` says what each header claims: class1, class2, unknown or another kind of repeat."""
    labels, orders = calls.labels(threshold), calls.order_names(threshold)
    verdicts = []
    for n, (claim, label) in enumerate(zip(given, labels, strict=True)):
        curated = claim in LABELS
        gene = float(calls.probabilities[n, GENE])
        if not curated and claim != "unknown":
            verdict = Verdict(KEPT, "not_a_transposon_label")
        elif calls.doubts[n]:
            verdict = Verdict(KEPT, DOUBTS[calls.doubts[n]])
        elif label == "gene":
            verdict = _gene_verdict(gene, bool(calls.codes_like_host[n]), curated, threshold)
        elif curated:
            reason = {claim: "agrees", "unknown": "unsure"}.get(label, "other_class")
            verdict = Verdict(KEPT, reason, disagrees=reason == "other_class")
        elif gene >= 0.5:
            verdict = Verdict(UNCERTAIN, "may_be_gene")
        elif label == "unknown":
            verdict = Verdict(KEPT, "unsure")
        # DNA is also the name of class II as a whole. Class I has no such name.
        elif order := orders[n] or ("DNA" if label == LABELS[CLASS2] else None):
            verdict = Verdict(KEPT, "labelled", NEW_LABELS[order])
        else:
            verdict = Verdict(KEPT, "class1_of_unsure_order")
        verdicts.append(verdict)
    return verdicts


def _gene_verdict(probability: float, codes: bool, curated: bool, threshold: float) -> Verdict:
    """Introns and non-coding transposons look alike, so only what codes is moved."""
    if not codes:
        return Verdict(UNCERTAIN, "like_host_but_not_coding", disagrees=curated)
    if 1 - probability > (1 - threshold) * HOST_DOUBT:
        return Verdict(UNCERTAIN, "may_be_gene", disagrees=curated)
    return Verdict(HOST, "host_gene", disagrees=curated)


HOST_DOUBT = 0.3
