<tool id="genesuite_phylo_annotate" name="phylo-annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds overlapping genes in an alignment of RNA virus genomes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="gene_prediction_edam"/>
    <expand macro="requirements"/>
    <version_command><![CDATA[phylo-annotate --version]]></version_command>
    <command detect_errors="exit_code"><![CDATA[
        #set $datasets = [$alignment, $tree, $known]
        @LINK_DATASETS@
        phylo-annotate '$link[str($alignment)]'
        #if $tree
            --tree '$link[str($tree)]'
        #end if
        #for $row in str($target or '').split()
            '--target=$row'
        #end for
        --method $algorithm.method
        --genetic-code $genetic_code
        $circular
        #if $known
            --known '$link[str($known)]'
            #if $algorithm.method == 'default'
                --verdicts '$verdicts'
            #end if
        #end if
        @GENE_OUTPUTS@
        #if 'overlaps' in $chosen
            --overlaps '$overlaps'
        #end if
        #if 'synonymous' in $chosen
            --synonymous '$synonymous'
        #end if
        #if 'groups' in $chosen
            --groups '$groups'
        #end if
        #if 'regions' in $chosen
            --regions '$regions'
        #end if
        #if 'ungapped' in $chosen
            --ungapped '$ungapped'
        #end if
        #if 'used_tree' in $chosen
            --save-tree '$used_tree'
        #end if
        #if $algorithm.method == 'default' and $algorithm.list_candidates
            --candidates '$candidates'
        #end if
    ]]></command>
    <inputs>
        <param name="alignment" type="data" format="fasta,fasta.gz,clustal,phylip,stockholm,nex" label="Aligned genomes" help="Related genomes, or one segment of them, aligned as nucleotides, for example with MAFFT. Rows may be partial."/>
        <param argument="--tree" type="data" format="newick,nhx,nex" optional="true" label="Tree" help="Newick or NEXUS, with a tip for each row. A missing tree, or missing branch lengths, are estimated. If an uploaded tree is not offered, set its datatype to newick."/>
        <param argument="--target" type="text" optional="true" label="Rows to annotate" help="Their ids, separated by spaces. Leave empty for every row. All rows serve as evidence either way.">
            <sanitizer invalid_char="">
                <valid initial="string.printable">
                    <remove value="'"/>
                </valid>
            </sanitizer>
            <validator type="regex" message="Ids must be plain ASCII, without quotes">^[\s!-&amp;(-~]*$</validator>
        </param>
        <expand macro="circular"/>
        <expand macro="genetic_code"/>
        <param argument="--known" type="data" format="@ANNOTATION_FORMATS@" optional="true" label="Known genes" help="In the rows' own coordinates, without gaps. These are taken as certain, and carried over to the rows that have none. The tool looks for further genes."/>
        <conditional name="algorithm">
            <param argument="--method" type="select" label="Method">
                <option value="default" selected="true">Default (recommended)</option>
                <option value="paper">As published by McCauley and Hein (one strand, less accurate)</option>
            </param>
            <when value="default">
                <param name="list_candidates" type="boolean" checked="false" label="Also list all ORFs that were not called" help="A table ranked by probability (--candidates)"/>
            </when>
            <when value="paper"/>
        </conditional>
        <expand macro="gene_extras">
            <option value="overlaps" selected="true">Ranked overlapping genes and candidates (table)</option>
            <option value="synonymous">Synonymous-site conservation as a browser track (bigWig)</option>
            <option value="groups">The same gene across rows (table)</option>
            <option value="regions">Regions and their mean posterior (table)</option>
            <option value="ungapped">The rows without gaps, as the genome for a browser (FASTA)</option>
            <option value="used_tree">The tree that was used (Newick)</option>
        </expand>
    </inputs>
    <outputs>
        <expand macro="gene_outputs"/>
        <expand macro="extra" name="overlaps" format="tabular" what="overlapping genes">
            <expand macro="columns" names="rank,sequence,start,end,strand,probability,id,group,parts,host,synonymous_seen,synonymous_expected,synonymous_ratio,rows_compared,rows_open,rows_with_start,flag"/>
        </expand>
        <expand macro="extra" name="synonymous" format="bigwig" what="synonymous changes"/>
        <expand macro="extra" name="groups" format="tabular" what="gene groups">
            <expand macro="columns" names="group,id,sequence,start,end,strand,probability,first_column,last_column"/>
        </expand>
        <expand macro="extra" name="regions" format="tabular" what="regions">
            <expand macro="columns" names="sequence,start,end,frames,mean_posterior"/>
        </expand>
        <expand macro="extra" name="ungapped" format="fasta" what="rows without gaps"/>
        <expand macro="extra" name="used_tree" format="newick" what="tree"/>
        <data name="candidates" format="tabular" label="${tool.name} on ${on_string}: candidate ORFs">
            <filter>algorithm['method'] == 'default' and algorithm['list_candidates']</filter>
            <expand macro="columns" names="rank,sequence,start,end,strand,probability,length_aa,parts,partial,frameshift,name,notes"/>
        </data>
        <data name="verdicts" format="tabular" label="${tool.name} on ${on_string}: verdicts">
            <filter>known and algorithm['method'] == 'default'</filter>
            <expand macro="columns" names="sequence,verdict,reference,strand,identity,coverage,reference_genes,carried_genes,other_genes,reasons,notes"/>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="17">
            <param name="alignment" value="hiv1_aligned.fa" ftype="fasta"/>
            <param name="tree" value="hiv1.nwk" ftype="newick"/>
            <param name="target" value="AB253421 L20587"/>
            <conditional name="algorithm">
                <param name="method" value="default"/>
                <param name="list_candidates" value="true"/>
            </conditional>
            <param name="extras" value="report,report_text,proteins,cds,table,bed,bigwig,plot,summary,overlaps,synonymous,groups,regions,ungapped,used_tree"/>
            <output name="output" ftype="gff3">
                <assert_contents>
                    <has_text_matching expression="\tgene\t" n="18"/>
                    <has_text_matching expression="\tCDS\t8369\t8664\t.*flag=inferred_intron"/>
                </assert_contents>
            </output>
            <output name="proteins" ftype="fasta">
                <assert_contents>
                    <has_text_matching expression="&gt;AB253421_g6 .*\nMAGRSG"/>
                </assert_contents>
            </output>
            <output name="cds" ftype="fasta">
                <assert_contents>
                    <has_text_matching expression="&gt;AB253421_g6 .*\nATGGCAGGAAGAAGC"/>
                </assert_contents>
            </output>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="19"/>
                    <has_text text="5841..6055,8369..8435"/>
                </assert_contents>
            </output>
            <output name="bed" ftype="bed">
                <assert_contents>
                    <has_text_matching expression="AB253421\t5979\t8664\t.*\t2\t76,296\t0,2389"/>
                </assert_contents>
            </output>
            <output name="bigwig" ftype="bigwig">
                <assert_contents>
                    <has_size min="500"/>
                </assert_contents>
            </output>
            <output name="plot" ftype="png">
                <assert_contents>
                    <has_image_width min="1000"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="topology" text="given"/>
                </assert_contents>
            </output>
            <output name="overlaps" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\n1\tAB253421\t5980\t8664\t.*\tAB253421_g8\t"/>
                </assert_contents>
            </output>
            <output name="synonymous" ftype="bigwig">
                <assert_contents>
                    <has_size min="10000"/>
                </assert_contents>
            </output>
            <output name="groups" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="G6\tAB253421_g6\t.*\nG6\tL20587_g6\t"/>
                </assert_contents>
            </output>
            <output name="regions" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="AB253421\t2102\t2303\tF2,F3\t"/>
                </assert_contents>
            </output>
            <output name="ungapped" ftype="fasta">
                <assert_contents>
                    <has_text text="&gt;" n="2"/>
                    <not_has_text text="-"/>
                </assert_contents>
            </output>
            <output name="used_tree" ftype="newick">
                <assert_contents>
                    <has_text_matching expression="\(AJ006022:0\.\d+,L20587:0\.\d+\)"/>
                </assert_contents>
            </output>
            <output name="candidates" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\n1\tL20587\t"/>
                </assert_contents>
            </output>
            <expand macro="has_report"/>
        </test>
        <test expect_num_outputs="1">
            <param name="alignment" value="hiv1_aligned.fa" ftype="fasta"/>
            <param name="known" value="hiv1_known.gff3" ftype="gff3"/>
            <conditional name="algorithm">
                <param name="method" value="paper"/>
            </conditional>
            <param name="extras" value_json="[]"/>
            <output name="output" ftype="gff3">
                <assert_contents>
                    <has_text text="##sequence-region" n="8"/>
                    <has_text_matching expression="\tgene\t.*known=true" n="5"/>
                    <not_has_text text="frameshift"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text_matching expression="on an estimated tree.*transition_rate"/>
            </assert_stderr>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="alignment" value="unaligned.fa" ftype="fasta"/>
            <assert_stderr>
                <has_text text="align them first"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

phylo-annotate finds the protein-coding genes of small RNA and DNA viruses from
an alignment of related genomes. It does what ssa-annotate does, and also asks how each open
reading frame has evolved. A real gene keeps its start, avoids stops and keeps its amino acids,
and where it lies inside another gene it suppresses that gene's synonymous changes.

Align the genomes first, for example with MAFFT. Five or more rows of 70 to 90% identity work
well. With near-identical rows the result is ssa-annotate's, and a warning says so. Circular
genomes may have any origin and strand, if they are marked as circular: they are then turned and
aligned afresh.

**Reading the result**

Positions are in each row's own sequence, without gaps. The score column of the GFF3 is the
probability that the ORF is a gene. Genes above 0.35 are reported.

group
    Genes of different rows with the same group are the same gene.
start_probability, frameshift, partial
    As in ssa-annotate.
flag
    As in ssa-annotate. Besides, ``stop_not_in_relatives`` and ``begins_earlier_in_relatives``
    suggest a mutation or a sequencing error, and ``spans_long_gap`` a deletion or a piece that was not sequenced.
    ``start_unknown`` is a stretch that codes but has no convincing AUG, and ``non_aug_start``
    a gene that begins at a codon such as ACG, which the other rows keep.

To look for an overlooked gene, read the table of overlapping genes from the top, and look for a
dip in the synonymous track. The track is 1 where a gene has as many synonymous changes as usual.
RNA structures and other signals cause dips too.

**Limits**

About half of all spliced genes are missed, and some that are called are false. Editing and short
frameshift products are found only at known signals. Most starts other than AUG are missed, and
each stop codon has one start. A gene that only one row has gains nothing.
@WHICH_TOOL@
    ]]></help>
    <citations>
        <citation type="doi">10.1093/bioinformatics/btl092</citation>
    </citations>
</tool>
