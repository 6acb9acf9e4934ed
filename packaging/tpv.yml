# Cores and memory (GB) for Total Perspective Vortex. input_size is in GB.
# Tools that are not named here need only the usual 1 core and 3.8 GB.
tools:
  .*genesuite_(ssa_annotate|markov_orf|phylo_annotate|ecoli_hmm).*:
    cores: 1
    mem: 3.8
    rules:
      - id: many_genomes
        if: input_size >= 0.02
        cores: 2
        mem: 7.6
  .*genesuite_te_(train|cross_validate).*:
    cores: 2
    mem: 3.8
    rules:
      - id: large_host
        if: input_size >= 0.5
        mem: 16
  # 3 Gb of genome with evidence of human density peak at 4.3 GB in the largest of its processes.
  .*genesuite_evigan_combine.*:
    cores: 1
    mem: 3.8
    rules:
      - id: large_genome
        if: input_size >= 1
        cores: 2
        mem: 10
  .*genesuite_te_(segment|classify|clean).*:
    cores: 1
    mem: 3.8
    rules:
      - id: large_genome
        if: input_size >= 0.3
        cores: 2
        mem: 16
  .*genesuite_(tracks|export|evaluate|split|merge).*:
    cores: 1
    mem: 3.8
    rules:
      - id: large_genome
        if: input_size >= 0.5
        mem: 16
