"""A self-training finder of unspliced genes, which ecoli-hmm and markov-orf each extend.

`assembly` lists the ORFs, and `coding` and `starts` score them. `entries` picks the stretches that
may be genes, `candidates` puts them in order, `features` describes them, and `hmm.lattice` weighs
all rows of them. `training` alternates these steps, and `paths` turns the likely candidates into
genes on the contigs.
"""
