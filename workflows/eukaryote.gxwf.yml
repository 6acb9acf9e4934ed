class: GalaxyWorkflow
label: Combine evidence for eukaryotic genes
doc: >-
  Makes one gene set from predictions, BLASTX hits and EST alignments, scores it against a reference, and makes browser tracks.
license: MIT
creator:
  - {class: Organization, name: genesuite}
inputs:
  genome:
    type: data
    doc: The assembly, as FASTA
  predictions:
    type: collection
    collection_type: list
    doc: The output of gene finders, as they wrote it
  BLASTX hits:
    type: data
    doc: The genome against proteins, in 12 or 25 columns
  EST alignments:
    type: data
    doc: Spliced alignments as BAM, PSL, BED12 or GFF3
  reference genes:
    type: data
    doc: Used only to score the result
outputs:
  genes: {outputSource: tracks/output}
  proteins: {outputSource: combine/proteins}
  sources: {outputSource: combine/sources}
  uncertain loci: {outputSource: combine/uncertain}
  scores: {outputSource: evaluate/output}
  gene track: {outputSource: tracks/bed}
  gene density: {outputSource: tracks/bigwig}
steps:
  combine:
    tool_id: genesuite_evigan_combine
    doc: Learn how far to trust each source, and combine them
    in:
      reference|genome: genome
      evidence: predictions
      detailed_0|dataset: BLASTX hits
      detailed_1|dataset: EST alignments
    state:
      reference: {source: history}
      detailed: [{source_name: BLASTX}, {source_name: ESTs}]
      extras: [proteins, sources, uncertain]
  evaluate:
    tool_id: genesuite_evaluate
    doc: Score the consensus
    in: {truth: reference genes, predicted: combine/output, reference|genome: genome}
    state:
      reference: {source: history}
  tracks:
    tool_id: genesuite_tracks
    doc: Make browser tracks
    in: {annotation: combine/output, reference|genome: genome}
    state:
      reference: {source: history}
      extras: [bed, bigwig]
