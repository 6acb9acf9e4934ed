- doc: The host gene leaves the library, and the tracks hold only transposons
  job:
    repeat library: {class: File, path: ../test-data/te_library.fa.gz, filetype: fasta.gz}
    genome: {class: File, path: ../test-data/te_genome.fa.gz, filetype: fasta.gz}
    host genes: {class: File, path: ../test-data/te_genes.gff3, filetype: gff3}
  outputs:
    host genes in the library:
      asserts:
        - {that: has_line, line: ">rnd_host#Unknown"}
    transposon track:
      asserts:
        - {that: has_text_matching, expression: "chr1\t13\\d\\d\\d\t14\\d\\d\\d\tclass1\t"}
        - {that: not_has_text, text: intergenic}
