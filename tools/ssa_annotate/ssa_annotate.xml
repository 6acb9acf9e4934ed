<tool id="genesuite_ssa_annotate" name="ssa-annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds the genes of small viruses, or carries them over from a reference as VADR does</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="gene_prediction_edam"/>
    <expand macro="requirements"/>
    <version_command><![CDATA[ssa-annotate --version]]></version_command>
    <command detect_errors="exit_code"><![CDATA[
        #set $datasets = [$reference.genome, $known, $reference_genome] + list($annotated or []) + list($evidence or [])
        @LINK_DATASETS@
        ssa-annotate @GENOME@
        --method $algorithm.method
        #if str($genetic_code) != 'auto'
            --genetic-code $genetic_code
        #end if
        #set $references = [dataset for dataset in $annotated or [] if dataset]
        #if $references
            #for $dataset in $references
                --reference '$link[str($dataset)]'
            #end for
            #if $reference_genome
                --reference-genome '$link[str($reference_genome)]'
            #end if
            --verdicts '$verdicts'
        #end if
        #for $dataset in [dataset for dataset in $evidence or [] if dataset]
            --evidence '$link[str($dataset)]'
        #end for
        $circular
        #if $known
            --known '$link[str($known)]'
        #end if
        @GENE_OUTPUTS@
        #if 'regions' in $chosen
            --regions '$regions'
        #end if
        #if $algorithm.method == 'default' and $algorithm.list_candidates
            --candidates '$candidates'
        #end if
    ]]></command>
    <inputs>
        <expand macro="genome_source" label="Virus genomes" help="Each record is annotated as a genome or segment of its own. It may be on either strand, and may be partial."/>
        <param name="annotated" argument="--reference" type="data" format="@ANNOTATION_FORMATS@" optional="true" multiple="true" label="Annotated references" help="For isolates of a known virus. Each gets the genes, names and mature peptides of its closest reference, checked against its own sequence."/>
        <param argument="--reference-genome" type="data" format="fasta,fasta.gz" optional="true" label="Sequences of the references" help="Only for references in GFF3 or GTF that do not hold their sequences"/>
        <expand macro="circular"/>
        <expand macro="genetic_code">
            <option value="auto" selected="true">Detect (the reference's, or else 1 or 4)</option>
        </expand>
        <param argument="--known" type="data" format="@ANNOTATION_FORMATS@" optional="true" label="Known genes" help="On these very genomes, and not together with references. They are taken as certain, and the tool looks for genes that they hide."/>
        <param argument="--evidence" type="data" format="@EVIDENCE_FORMATS@" optional="true" multiple="true" label="Evidence of introns" help="RNA-seq reads, ESTs or proteins from a spliced aligner, or splice junctions. For the default method."/>
        <conditional name="algorithm">
            <param argument="--method" type="select" label="Method">
                <option value="default" selected="true">Default (recommended)</option>
                <option value="paper">As published by McCauley and Hein (one strand, less accurate)</option>
            </param>
            <when value="default">
                <param name="list_candidates" type="boolean" checked="false" label="Also list the ORFs that were not called" help="A table ranked by probability (--candidates)"/>
            </when>
            <when value="paper"/>
        </conditional>
        <expand macro="gene_extras">
            <option value="regions">Regions and their mean posterior (table)</option>
        </expand>
    </inputs>
    <outputs>
        <expand macro="gene_outputs">
            <expand macro="genome_build"/>
        </expand>
        <expand macro="extra" name="regions" format="tabular" what="regions">
            <expand macro="columns" names="sequence,start,end,frames,mean_posterior"/>
        </expand>
        <data name="candidates" format="tabular" label="${tool.name} on ${on_string}: candidate ORFs">
            <filter>algorithm['method'] == 'default' and algorithm['list_candidates']</filter>
            <expand macro="columns" names="rank,sequence,start,end,strand,probability,length_aa,parts,partial,frameshift,name,notes"/>
        </data>
        <data name="verdicts" format="tabular" label="${tool.name} on ${on_string}: verdicts">
            <filter>annotated</filter>
            <expand macro="columns" names="sequence,verdict,reference,strand,identity,coverage,reference_genes,carried_genes,other_genes,reasons,notes"/>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="12">
            <conditional name="reference">
                <param name="genome" value="hiv1.fa" ftype="fasta"/>
            </conditional>
            <conditional name="algorithm">
                <param name="method" value="default"/>
                <param name="list_candidates" value="true"/>
            </conditional>
            <param name="extras" value="report,report_text,proteins,cds,table,bed,bigwig,plot,summary,regions"/>
            <output name="output" ftype="gff3">
                <assert_contents>
                    <has_text_matching expression="\tgene\t" n="7"/>
                    <has_text_matching expression="\tCDS\t807\t2102\t.*frameshift=ribosomal_slippage"/>
                    <has_text_matching expression="\tCDS\t2102\t5107\t"/>
                </assert_contents>
            </output>
            <output name="proteins" ftype="fasta">
                <assert_contents>
                    <has_text text="&gt;AB253421_g2_frameshift "/>
                    <has_text text="MGARASVLSGGKLDAWEKIRLRPGGKKKYRMKHLVWASRE" n="2"/>
                </assert_contents>
            </output>
            <output name="cds" ftype="fasta">
                <assert_contents>
                    <has_text text="ATGGGTGCGAGAGCGTCAGT" n="2"/>
                </assert_contents>
            </output>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="8"/>
                    <has_text text="807..2102,2102..5107"/>
                </assert_contents>
            </output>
            <output name="bed" ftype="bed">
                <assert_contents>
                    <has_n_columns n="12"/>
                    <has_text_matching expression="AB253421\t806\t5107\t.*\t2\t1296,3005\t0,1296"/>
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
                    <has_json_property_with_value property="frameshifted" value="1"/>
                </assert_contents>
            </output>
            <output name="regions" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="AB253421\t2102\t2303\tF2,F3\t"/>
                </assert_contents>
            </output>
            <output name="candidates" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\t5841\t6059\t.*possible_first_exon"/>
                </assert_contents>
            </output>
            <expand macro="has_report"/>
        </test>
        <test expect_num_outputs="4">
            <conditional name="reference">
                <param name="genome" value="hiv1.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <param name="known" value="hiv1_known.gff3" ftype="gff3"/>
            <param name="circular" value="true"/>
            <param name="genetic_code" value="11"/>
            <output name="output" ftype="gff3">
                <assert_contents>
                    <has_text text="Is_circular=true"/>
                    <has_text_matching expression="\tgene\t.*known=true" n="5"/>
                    <has_text_matching expression="\tCDS\t6082\t6327\t.*transl_table=11"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="reference">
                <param name="source" value="cached"/>
                <param name="genome" value="hiv1"/>
            </conditional>
            <conditional name="algorithm">
                <param name="method" value="paper"/>
            </conditional>
            <param name="extras" value_json="[]"/>
            <output name="output" ftype="gff3">
                <metadata name="dbkey" value="AB253421"/>
                <assert_contents>
                    <has_text_matching expression="\tCDS\t807\t2303\t"/>
                    <not_has_text text="frameshift"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <conditional name="reference">
                <param name="genome" value="hiv1_isolates.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <param name="annotated" value="hiv1.gb" ftype="genbank"/>
            <param name="extras" value="plot"/>
            <param name="figure_format" value="pdf"/>
            <output name="output" ftype="gff3">
                <assert_contents>
                    <has_text_matching expression="\tgene\t.*Name=gag-pol;.*carried_from=AB253421" n="3"/>
                </assert_contents>
            </output>
            <output name="plot" ftype="pdf">
                <assert_contents>
                    <has_size min="5000"/>
                </assert_contents>
            </output>
            <output name="verdicts" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="lost_base\tfail\t.*frameshift \(Env\)"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="reference">
                <param name="genome" value="hiv1.fa" ftype="fasta"/>
            </conditional>
            <param name="evidence" value="hiv1_introns.gff3" ftype="gff3"/>
            <param name="extras" value_json="[]"/>
            <output name="output" ftype="gff3">
                <assert_contents>
                    <has_text_matching expression="\tCDS\t8369\t8435\t"/>
                    <has_text_matching expression="\tCDS\t8369\t8664\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="reference">
                <param name="genome" value="protein.fa" ftype="fasta"/>
            </conditional>
            <assert_stderr>
                <has_text text="error: protein.fa: "/>
                <has_text text="is a protein sequence, but nucleotides are needed"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

ssa-annotate finds the protein-coding genes of small viruses, with RNA or DNA genomes, from one
sequence each. Unlike a bacterial gene finder, it expects genes to overlap and to lie inside one
another. It reads both strands, crosses the origin of circular genomes, and marks genes that a
sequence end or a run of N cuts off. It gives whole proteins through frameshifts, read-through and
editing, and through the introns that your transcripts show. Phages and large DNA viruses get
markov-orf's finder.

To look for overlooked genes in an annotated genome, give its annotation as *Known genes* and
ask for the ORFs that were not called.

**Reading the result**

The score column of the GFF3 is the probability that the ORF is a gene. Genes above 0.35 are
reported. The attributes say how far to trust the rest:

start_probability
    That this start codon is the right one.
frameshift, frameshift_probability
    The protein depends on an inferred frameshift. Its ID ends in ``_frameshift`` in all outputs.
partial
    The start or the stop codon is missing.
flag
    ``inferred_readthrough``, ``inferred_editing``, ``inferred_frameshift`` and ``inferred_intron``
    say how a protein was joined. ``possible_indel`` suggests a sequencing error, which is not
    repaired. ``possible_piece``, ``start_unknown`` and the other flags that begin with
    ``possible`` mark what may not be a whole gene.

**Limits**

Without evidence, most spliced genes, such as HIV tat and rev or influenza M2, are missed or found
in part, and a last exon may be reported as a gene from an inner AUG. Editing and short frameshift
products are found only at known signals. Genes begin at AUG, with one start for each stop codon.
Short genes inside other genes are often only candidates.
@WHICH_TOOL@
    ]]></help>
    <citations>
        <citation type="doi">10.1093/bioinformatics/btl092</citation>
    </citations>
</tool>
