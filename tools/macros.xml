<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.0</token>
    <xml name="gene_prediction_edam" token_operation="operation_3662">
        <edam_topics>
            <edam_topic>topic_0114</edam_topic>
            <edam_topic>topic_0622</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>operation_2454</edam_operation>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">genesuite</requirement>
        </requirements>
        <stdio>
            <regex match="MemoryError" source="stderr" level="fatal_oom" description="Out of memory"/>
        </stdio>
    </xml>
    <xml name="sequences" tokens="name,label,help">
        <param name="@NAME@" type="data" format="fasta,fasta.gz,genbank,genbank.gz" label="@LABEL@" help="@HELP@"/>
    </xml>
    <xml name="genetic_code">
        <param argument="--genetic-code" type="select" label="Genetic code" help="NCBI translation table">
            <yield/>
            <option value="1">1. Standard</option>
            <option value="2">2. Vertebrate Mitochondrial</option>
            <option value="3">3. Yeast Mitochondrial</option>
            <option value="4">4. Mold Mitochondrial</option>
            <option value="5">5. Invertebrate Mitochondrial</option>
            <option value="6">6. Ciliate Nuclear</option>
            <option value="9">9. Echinoderm Mitochondrial</option>
            <option value="10">10. Euplotid Nuclear</option>
            <option value="11">11. Bacterial</option>
            <option value="12">12. Alternative Yeast Nuclear</option>
            <option value="13">13. Ascidian Mitochondrial</option>
            <option value="14">14. Alternative Flatworm Mitochondrial</option>
            <option value="15">15. Blepharisma Macronuclear</option>
            <option value="16">16. Chlorophycean Mitochondrial</option>
            <option value="21">21. Trematode Mitochondrial</option>
            <option value="22">22. Scenedesmus obliquus Mitochondrial</option>
            <option value="23">23. Thraustochytrium Mitochondrial</option>
            <option value="24">24. Pterobranchia Mitochondrial</option>
            <option value="25">25. Candidate Division SR1</option>
            <option value="26">26. Pachysolen tannophilus Nuclear</option>
            <option value="27">27. Karyorelict Nuclear</option>
            <option value="28">28. Condylostoma Nuclear</option>
            <option value="29">29. Mesodinium Nuclear</option>
            <option value="30">30. Peritrich Nuclear</option>
            <option value="31">31. Blastocrithidia Nuclear</option>
            <option value="32">32. Balanophoraceae Plastid</option>
            <option value="33">33. Cephalodiscidae Mitochondrial</option>
        </param>
    </xml>
    <xml name="min_length">
        <param argument="--min-length" type="integer" value="60" min="30" label="Shortest gene" help="In bases, with the stop codon"/>
    </xml>
    <xml name="circular">
        <param argument="--circular" type="boolean" truevalue="--circular" falsevalue="" checked="false" label="Treat every sequence as circular" help="Otherwise only those are circular whose GenBank LOCUS line says so, or whose FASTA header has [topology=circular] or circular=true."/>
    </xml>
    <!-- The outputs that every gene finder offers. -->
    <xml name="gene_extras" token_plot="Plot of genes in their reading frames (PNG)">
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Outputs besides the GFF3">
            <option value="proteins" selected="true">Proteins (FASTA)</option>
            <option value="cds">Coding sequences (FASTA)</option>
            <option value="table">Genes as a table</option>
            <option value="bed">Genes as a browser track (BED12)</option>
            <option value="bigwig">Probability of coding as a browser track (bigWig)</option>
            <option value="plot">@PLOT@</option>
            <option value="summary">Summary (JSON)</option>
            <yield/>
        </param>
    </xml>
    <token name="@GENE_OUTPUTS@"><![CDATA[
        --threads "\${GALAXY_SLOTS:-1}"
        --output '$output'
        #set $chosen = str($extras).split(',')
        #if 'proteins' in $chosen
            --proteins '$proteins'
        #end if
        #if 'cds' in $chosen
            --cds '$cds'
        #end if
        #if 'table' in $chosen
            --table '$table'
        #end if
        #if 'bed' in $chosen
            --bed '$bed'
        #end if
        #if 'bigwig' in $chosen
            --bigwig '$bigwig'
        #end if
        #if 'plot' in $chosen
            --plot '$plot' --plot-format png
        #end if
        #if 'summary' in $chosen
            --summary '$summary'
        #end if
    ]]></token>
    <xml name="extra" tokens="name,format,what">
        <data name="@NAME@" format="@FORMAT@" label="${tool.name} on ${on_string}: @WHAT@">
            <filter>extras and '@NAME@' in extras</filter>
        </data>
    </xml>
    <xml name="gene_outputs">
        <data name="output" format="gff3" label="${tool.name} on ${on_string}: genes"/>
        <expand macro="extra" name="proteins" format="fasta" what="proteins"/>
        <expand macro="extra" name="cds" format="fasta" what="coding sequences"/>
        <expand macro="extra" name="table" format="tabular" what="gene table"/>
        <expand macro="extra" name="bed" format="bed12" what="gene track"/>
        <expand macro="extra" name="bigwig" format="bigwig" what="probability of coding"/>
        <expand macro="extra" name="plot" format="png" what="plot"/>
        <expand macro="extra" name="summary" format="json" what="summary"/>
    </xml>
</macros>
