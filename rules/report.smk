# Tables, figures and the page.


rule paper_tables:
    """Tables I to VII as Markdown, LaTeX and CSV."""
    input:
        comparisons=TABLE_COMPARISONS,
        functions=for_each(FUNCTION),
        shared=SHARED_FUNCTIONS,
        searched=searched_functions("nb"),
        splits=for_each(SPLITS),
        test_sets=for_each(TEST_ACCOUNT, FIXED),
    output:
        tables=reported(PAPER_TABLES, "Tables"),
    params:
        script=script("tables"),
        study=outline_of(),
    log: run_log_of("tables/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --study {params.study:q} \
            --comparisons {input.comparisons:q} \
            --functions {input.functions:q} \
            --shared {input.shared:q} \
            --searched {input.searched:q} \
            --splits {input.splits:q} \
            --test-sets {input.test_sets:q} \
            --tables {output.tables:q} \
            2> {log:q}
        """


rule survey_tables:
    """All the methods side by side, and Volovici's measures."""
    input:
        comparisons=COMPARISONS,
        measures=MEASURES,
        confusions=CONFUSIONS,
    output:
        tables=reported(SURVEY_TABLES, "Tables"),
    params:
        script=script("survey"),
        study=outline_of("measures"),
    log: run_log_of("survey/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --study {params.study:q} \
            --comparisons {input.comparisons:q} \
            --measures {input.measures:q} \
            --confusions {input.confusions:q} \
            --tables {output.tables:q} \
            2> {log:q}
        """


rule control_tables:
    """The evolved links and SVMs beside their controls, and how far the factors' errors overlap."""
    input:
        comparisons=COMPARISONS,
        searched=searched_functions("svm", "links"),
        link_values=filled(LINK_VALUES, name=LINKED, half="validation"),
    output:
        tables=reported(CONTROL_TABLES, "Tables"),
    params:
        script=script("controls"),
        study=outline_of(),
    log: run_log_of("controls/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --study {params.study:q} \
            --comparisons {input.comparisons:q} \
            --searched {input.searched:q} \
            --link-values {input.link_values:q} \
            --tables {output.tables:q} \
            2> {log:q}
        """


rule experiments:
    """The searches side by side, how they converge, and the pairs of methods that were chosen."""
    input:
        comparisons=in_every_run(TABLE_COMPARISONS if study.compares_quick_methods else COMPARISONS),
        functions=in_every_run(for_each(FUNCTION)),
        searched=in_every_run(searched_functions("nb", "svm", "links", among=study.searches)),
    output:
        tables=reported(EXPERIMENT_TABLES, "Tables"),
        figures=reported(EXPERIMENT_FIGURES, "Figures"),
    params:
        script=script("experiments"),
        study=Json(study.outline()),
    log: log_of("experiments/seeds" if study.seeds else "experiments/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --study {params.study:q} \
            --comparisons {input.comparisons:q} \
            --functions {input.functions:q} \
            --searched {input.searched:q} \
            --outputs {output.tables:q} {output.figures:q} \
            2> {log:q}
        """


rule replication:
    """The published figures beside ours, and a verdict on each of the paper's claims."""
    input:
        scores=TABLE_SCORES,
    output:
        tables=reported(REPLICATION_TABLES, "Tables"),
    params:
        script=script("replicate"),
        study=outline_of(),
    log: run_log_of("replicate/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --scores {input.scores:q} \
            --study {params.study:q} \
            --tables {output.tables:q} \
            2> {log:q}
        """


rule report_page:
    """One self-contained page, and its figures as PDF and SVG."""
    input:
        comparisons=in_every_run(COMPARISONS),
        functions=in_every_run(for_each(FUNCTION)),
        shared=in_first_run(SHARED_FUNCTIONS),
        searched=in_every_run(searched_functions("nb", "svm", "links")),
        link_values=in_first_run(filled(LINK_VALUES, name=LINKED, half="validation")),
        test_sets=for_each(TEST_ACCOUNT, FIXED),
        tested=in_first_run(every(all_predictions, FIXED)),
        splits=in_first_run(for_each(SPLITS)),
        scores=in_first_run(SCORES),
        measures=in_first_run(MEASURES),
        confusions=in_first_run(CONFUSIONS),
        accounts=in_first_run(for_each(ACCOUNT)),
        documents=[labelled_documents_of(name) for name in study.names],
        models=for_each(MODEL),
        predictions=for_each(PREDICTIONS),
        suspects=for_each(SUSPECTS),
        multi_label=in_first_run(SET_SUMMARIES),
    output:
        page=report(REPORT, category="Report"),
        figures=reported(FIGURES, "Figures"),
    params:
        script=script("report"),
        study=Json(study.outline("measures", "replication"), config=SETTINGS_MADE),
    log: log_of("report/all")
    conda: ENVIRONMENT
    resources: **needs(mb=1000)
    shell:
        r"""
        {params.script} \
            --study {params.study:q} \
            --comparisons {input.comparisons:q} \
            --functions {input.functions:q} \
            --shared {input.shared:q} \
            --searched {input.searched:q} \
            --test-sets {input.test_sets:q} \
            --link-values {input.link_values:q} \
            --tested {input.tested:q} \
            --splits {input.splits:q} \
            --scores {input.scores:q} \
            --measures {input.measures:q} \
            --confusions {input.confusions:q} \
            --accounts {input.accounts:q} \
            --documents {input.documents:q} \
            --models {input.models:q} \
            --predictions {input.predictions:q} \
            --suspects {input.suspects:q} \
            --multi-label {input.multi_label:q} \
            --page {output.page:q} \
            --figures {output.figures:q} \
            2> {log:q}
        """


rule provenance:
    """What made the results."""
    input:
        tables=PAPER_TABLES,
    output:
        provenance=PROVENANCE,
    params:
        script=script("provenance"),
        record=provenance_record,
    log: run_log_of("provenance/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --record {params.record:q} \
            --provenance {output.provenance:q} \
            2> {log:q}
        """
