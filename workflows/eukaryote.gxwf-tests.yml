- doc: Four kinds of file are combined as they are, and a name with shell characters stays text
  job:
    genome: {class: File, path: ../test-data/fly.fa.gz, filetype: fasta.gz}
    predictions:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: "Tom's \"best\"; $run", path: ../test-data/fly_augustus.gtf, filetype: gtf}
        - {class: File, identifier: SNAP, path: ../test-data/fly_snap.zff, filetype: txt}
    BLASTX hits: {class: File, path: ../test-data/fly_blastx.tsv, filetype: tabular}
    EST alignments: {class: File, path: ../test-data/fly_ests.bam, filetype: bam}
    reference genes: {class: File, path: ../test-data/fly_guided.gtf, filetype: gtf}
  outputs:
    genes:
      asserts:
        - that: has_text_matching
          expression: "\tmRNA\t7883\t9227\t.*support=Tom_s__best____run,SNAP;partial_support=BLASTX,ESTs"
    sources:
      asserts:
        - {that: has_text_matching, expression: "\nBLASTX\tprotein\t.*\nESTs\ttranscript\t"}
    scores:
      asserts:
        - {that: has_n_lines, n: 2}
        - {that: has_text, text: "\tgene_f1"}
    gene track:
      asserts:
        - {that: has_text, text: "fly\t7882\t9227\t"}
