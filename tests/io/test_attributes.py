"""Looking an attribute up, as for bulk evidence, agrees with gffutils."""

import random

import pytest

from genesuite.io.formats.gff.rows import parse_rows

KEYS = "ID", "Parent", "Name", "gene_id", "pseudo"
PIECES = "a", "b1", "x.y", "a b", "%2C", "%3B", "%", "é", ",", " ", "=", ";"


@pytest.mark.parametrize("seed", range(5))
def test_looking_up_gives_what_gffutils_does(seed):
    rng = random.Random(seed)
    for _ in range(1000):
        pieces = PIECES[: rng.choice((4, 9, len(PIECES)))]
        layout = rng.choice(("{}={};", "{}={};", '{} "{}"; '))
        keys = rng.sample(KEYS, rng.randint(1, 3))
        values = ("".join(rng.choices(pieces, k=rng.randint(1, 3))) for _ in keys)
        text = "".join(map(layout.format, keys, values)).strip()
        line = f"c\tx\tCDS\t1\t9\t.\t+\t0\t{text}"
        [parsed] = parse_rows([line], "test")
        for key in KEYS:
            [row] = parse_rows([line], "test", bulk=True)
            assert row.values(key) == parsed.values(key), text


def test_gffutils_keeps_its_own_class_of_attributes():
    from gffutils import attributes, feature

    list(parse_rows(["c\tx\tCDS\t1\t9\t.\t+\t0\tID=a"], "test"))
    assert feature.dict_class is attributes.Attributes


@pytest.mark.parametrize("bulk", [False, True])
def test_only_the_needless_rows_of_genes_are_left_out(bulk):
    rows = ("x", "intron", "Parent=a"), ("x", "intron", "src=E"), ("y", "intron", "Parent=é")
    lines = [f"c\t{label}\t{kind}\t1\t9\t.\t+\t.\t{text}" for label, kind, text in rows] * 400
    found = parse_rows(lines, "test", bulk, needless={"x\tintron"})
    assert [row.number for row in found] == [n for n in range(1, 1201) if n % 3 != 1]
