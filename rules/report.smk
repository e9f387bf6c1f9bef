# Tables, figures and the page.

FUNCTIONS = {
    "functions": for_each(FUNCTION),
    "shared": [*for_each(SHARED_WITHOUT), SHARED_BY_ALL] * study.transfer,
    "splits": for_each(SPLITS),
}

typesetting = step("tables", settings=study.outline)


rule paper_tables:
    """Tables I to VII as Markdown, LaTeX and CSV."""
    input:
        **FUNCTIONS,
        comparisons=TABLE_COMPARISONS,
        flag=typesetting.flag,
    output:
        tables=PAPER_TABLES,
        receipt=typesetting.receipt,
    log:
        typesetting.log,
    conda:
        ENVIRONMENT
    params:
        command=typesetting.shell,
    resources:
        mem_mb=typesetting.mem_mb,
        runtime=typesetting.runtime,
    shell:
        typesetting.command


surveying = step("survey", settings=lambda: study.outline() | study.pick("measures"))


rule survey_tables:
    """All the methods side by side, and Volovici's measures."""
    input:
        comparisons=COMPARISONS,
        measures=MEASURES,
        confusions=CONFUSIONS,
        flag=surveying.flag,
    output:
        tables=SURVEY_TABLES,
        receipt=surveying.receipt,
    log:
        surveying.log,
    conda:
        ENVIRONMENT
    params:
        command=surveying.shell,
    resources:
        mem_mb=surveying.mem_mb,
        runtime=surveying.runtime,
    shell:
        surveying.command


replicating = step("replicate", settings=lambda: study.pick("statistics", "replication"))


rule replication:
    """The published figures beside ours, and a verdict on each of the paper's claims."""
    input:
        scores=TABLE_SCORES,
        flag=replicating.flag,
    output:
        tables=REPLICATION_TABLES,
        receipt=replicating.receipt,
    log:
        replicating.log,
    conda:
        ENVIRONMENT
    params:
        command=replicating.shell,
    resources:
        mem_mb=replicating.mem_mb,
        runtime=replicating.runtime,
    shell:
        replicating.command


reporting = step("report", settings=report_settings, memory=(1000, 10))


rule report_page:
    """One self-contained page, and its figures as PDF and SVG."""
    input:
        **FUNCTIONS,
        tables=[*PAPER_TABLES, *SURVEY_TABLES, *REPLICATION_TABLES],
        scores=SCORES,
        comparisons=COMPARISONS,
        measures=MEASURES,
        confusions=CONFUSIONS,
        accounts=for_each(ACCOUNT),
        models=for_each(MODEL),
        suspects=for_each(SUSPECTS),
        flag=reporting.flag,
    output:
        page=REPORT,
        figures=directory(FIGURES),
        receipt=reporting.receipt,
    log:
        reporting.log,
    conda:
        ENVIRONMENT
    params:
        command=reporting.shell,
    resources:
        mem_mb=reporting.mem_mb,
        runtime=reporting.runtime,
    shell:
        reporting.command


recording = step("provenance", settings=provenance_settings)


rule provenance:
    """What made the results."""
    input:
        tables=PAPER_TABLES,
        flag=recording.flag,
    output:
        provenance=PROVENANCE,
        receipt=recording.receipt,
    log:
        recording.log,
    conda:
        ENVIRONMENT
    params:
        command=recording.shell,
    resources:
        mem_mb=recording.mem_mb,
        runtime=recording.runtime,
    shell:
        recording.command
