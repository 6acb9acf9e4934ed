class: GalaxyWorkflow
label: Clean a repeat library and map transposons
doc: >-
  Trains on a repeat library and the host's genes, takes host genes out of the library, and makes tracks of the genome's transposons.
license: MIT
creator:
  - {class: Organization, name: genesuite}
inputs:
  repeat library:
    type: data
    doc: FASTA with name#Class/Superfamily headers
  genome:
    type: data
    doc: The host's assembly, as FASTA
  host genes:
    type: data
    doc: GFF3 or GTF
outputs:
  model: {outputSource: train/output}
  accuracy: {outputSource: train/summary}
  cleaned library: {outputSource: clean/output}
  host genes in the library: {outputSource: clean/host_genes}
  uncertain families: {outputSource: clean/uncertain}
  transposons: {outputSource: tracks/output}
  transposon track: {outputSource: tracks/bed}
  transposon density: {outputSource: tracks/bigwig}
steps:
  train:
    tool_id: genesuite_te_train
    doc: Learn the composition of this species' transposons and genes
    in: {families: repeat library, reference|genome: genome, genes: host genes}
    state:
      reference: {source: history}
  clean:
    tool_id: genesuite_te_clean
    doc: Take host genes out of the library
    in: {library: repeat library, model|file: train/output}
    state:
      model: {source: history}
  segment:
    tool_id: genesuite_te_segment
    doc: Cut the genome into transposons, genes and intergenic DNA
    in: {reference|genome: genome, model|file: train/output}
    state:
      reference: {source: history}
      model: {source: history}
  tracks:
    tool_id: genesuite_tracks
    doc: Make browser tracks of the transposons
    in: {annotation: segment/output, reference|genome: genome}
    state:
      reference: {source: history}
      feature: retrotransposon DNA_transposon
      extras: [bed, bigwig]
