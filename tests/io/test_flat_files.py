"""What we lay out in GenBank and EMBL files to save time is what Biopython would write."""

import io

import numpy as np
import pytest
from Bio import SeqIO

from genesuite.genes.sequence import Sequence
from genesuite.io.formats.genbank_writer import format_flat_file
from genesuite.io.formats.insdc import InsdcFeature, Location


@pytest.mark.filterwarnings("ignore:Non-standard molecule type")
@pytest.mark.parametrize("molecule", ["genomic DNA", "genomic RNA"])
@pytest.mark.parametrize("form", ["genbank", "embl"])
@pytest.mark.parametrize("size", [1, 10, 44, 45, 46, 60, 61, 103, 104, 105, 1200, 1234])
def test_bases_and_translations_are_laid_out_as_by_biopython(size, form, molecule):
    letters = "".join(np.random.default_rng(size).choice(list("ACGTNR"), size))
    cds = InsdcFeature("CDS", Location(1, ((0, size),)), [("translation", letters)])
    ours = format_flat_file(Sequence("s", letters), [cds], form, molecule=molecule).decode()
    record = SeqIO.read(io.StringIO(ours), form)
    assert [record.seq, *record.features[0].qualifiers["translation"]] == [letters, letters]
    assert ours.partition(" CDS ")[2] == record.format(form).partition(" CDS ")[2] != ""
