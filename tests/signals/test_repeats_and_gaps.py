import numpy as np
import pytest

from genesuite.genes.gene import Gene
from genesuite.genes.sequence import Sequence, encode, reverse_complement
from genesuite.signals import repeats
from genesuite.signals.gaps import flag_unknown_bases, gaps
from tests.helpers import random_sequence


def plain(seed, length):
    return random_sequence(seed, length).letters


def diverged(letters, share):
    rng = np.random.default_rng(0)
    return "".join(rng.choice(list("ACGT")) if rng.random() < share else x for x in letters)


@pytest.mark.parametrize("seed", range(5))
def test_recurrences_agree_with_a_search_of_the_text(seed):
    text = random_sequence(seed, 1500, letters="AAAAAAAC" * 20 + "GTN").letters
    bases = encode(text).copy()
    bases[700] = 5
    expected = []
    for end in range(1, len(text) + 1):
        word, contig = text[max(end - 10, 0) : end], 701 * (end > 700)
        found = text.rfind(word, max(end - 9 - repeats.REACH, contig), end - 1)
        expected.append(end - 10 - found if found >= 0 and "N" not in word and end > 10 else 0)
    assert 0 < np.count_nonzero(expected) < len(text)
    pairs = [[at - back, at] for at, back in enumerate(expected) if back]
    assert repeats.recurrences(bases, 10).tolist() == pairs


@pytest.mark.parametrize(
    ("inner", "own", "expected"),
    [
        ("A" * 150, 90, True),
        ("TTAGGG" * 50, 120, True),
        (diverged("TTAGGG" * 500, 0.05), 0, True),
        (plain(5, 171) * 12, 0, True),
        ("GGAGCAGGA" * 80, 600, False),  # as in EBNA-1
        ("GGCGCC" * 400, 300, False),  # as in PE-PGRS
        (plain(5, 99) * 3, 0, False),  # a small protein of three like domains
        ("CAG" * 15, 90, False),
    ],
    ids=range(8),
)
def test_a_gene_that_is_mostly_repeat_needs_a_domain_of_its_own(inner, own, expected):
    letters = plain(1, 900) + plain(2, own) + inner + plain(3, 900)
    begin, end = np.array([900]), np.array([len(letters) - 900])
    for text in letters, reverse_complement(letters):
        assert repeats.SimpleRepeats(encode(text)).rule_out(begin, end).tolist() == [expected]
        gene = Gene(1, ((900, len(text) - 900),))
        assert repeats.is_repeat(gene, Sequence("s", text)) == expected


def test_a_short_orf_within_a_satellite_is_ruled_out_but_no_gene_whose_intron_holds_one():
    sequence = Sequence("s", plain(1, 300) + diverged(plain(2, 171) * 20, 0.08) + plain(3, 300))
    assert repeats.is_repeat(Gene(1, ((1500, 1620),)), sequence)
    assert not repeats.is_repeat(Gene(1, ((100, 190), (3800, 3890))), sequence)


def test_ten_n_are_a_gap_and_three_flag_a_gene():
    sequence = Sequence("s", "ACGNNACGT" + "N" * 9 + "ACG" + "N" * 10)
    assert np.array(gaps(encode(sequence.letters))).tolist() == [[21], [31]]
    genes = flag_unknown_bases([Gene(1, ((0, 9),)), Gene(1, ((0, 12),))], sequence)
    assert [gene.flags for gene in genes] == [(), ("unknown_bases",)]
