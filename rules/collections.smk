# Raw files to Parquet documents and splits.


rule download:
    """Fetch a file and check its hash."""
    output:
        file=DOWNLOAD,
    params:
        script=script("download"),
        location=lambda wildcards: DOWNLOADS[wildcards.sha256],
        mirror=lambda _: [study.mirror] if study.mirror else [],
    localrule: True
    priority: EARLY
    log: log_of("download/{sha256}.{file}")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --location {params.location:q} \
            --mirror {params.mirror:q} \
            --file {output.file:q} \
            2> {log:q}
        """


# A rule for each collection, so that Snakemake's graphs show its raw files.
for collection in filter(lambda collection: not collection.generate, study.collections):

    rule:
        """Read a collection and count its terms."""
        name: f"read_{collection.name}"
        input:
            **raw_files(collection),
        output:
            documents=of(collection, DOCUMENTS),
            vocabulary=of(collection, VOCABULARY),
            reading=of(collection, READING),
        params:
            script=script("read"),
            settings=reading_settings(collection),
        priority: EARLY
        log: log_of(f"read/{collection.name}")
        conda: ENVIRONMENT
        resources: **needs(mb=1000, mb_per_mb=40, minutes=10, minutes_per_mb=0.1)
        shell:
            r"""
            {params.script} \
                --source {input.source:q} \
                --citation-file {input.citation_file:q} \
                --coauthor-file {input.coauthor_file:q} \
                --settings {params.settings:q} \
                --documents {output.documents:q} \
                --vocabulary {output.vocabulary:q} \
                --reading {output.reading:q} \
                2> {log:q}
            """


for collection in filter(lambda collection: collection.generate, study.collections):

    rule:
        """Make up a collection of papers."""
        name: f"generate_{collection.name}"
        output:
            documents=of(collection, DOCUMENTS),
            vocabulary=of(collection, VOCABULARY),
            reading=of(collection, READING),
        params:
            script=script("generate"),
            generate=Json(collection.generate),
            settings=reading_settings(collection),
        priority: EARLY
        log: log_of(f"read/{collection.name}")
        conda: ENVIRONMENT
        resources: **needs(mb=1000 + collection.generate.documents / 100, minutes=10)
        shell:
            r"""
            {params.script} \
                --generate {params.generate:q} \
                --settings {params.settings:q} \
                --documents {output.documents:q} \
                --vocabulary {output.vocabulary:q} \
                --reading {output.reading:q} \
                2> {log:q}
            """


rule correct:
    """Apply a person's corrections to the labels, without reading or encoding anything again."""
    input:
        documents=DOCUMENTS,
        vocabulary=VOCABULARY,
        reading=READING,
        corrections=lambda wildcards: list(map(own_file, study.collection(wildcards.name).corrections)),
    output:
        documents=CORRECTED_DOCUMENTS,
        reading=CORRECTED_READING,
    params:
        script=script("correct"),
        # Of two corrections to a row, the later counts.
        order=lambda wildcards: study.collection(wildcards.name).corrections,
    priority: EARLY
    log: log_of("correct/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=1000, mb_per_mb=20)
    shell:
        r"""
        {params.script} \
            --documents {input.documents:q} \
            --vocabulary {input.vocabulary:q} \
            --reading {input.reading:q} \
            --corrections {input.corrections:q} \
            --corrected-documents {output.documents:q} \
            --corrected-reading {output.reading:q} \
            2> {log:q}
        """


rule split:
    """Set aside what would distort the study, and deal the rest into halves and folds."""
    input:
        documents=documents_of,
        reading=lambda wildcards: TEST_ACCOUNT if wildcards.name in FIXED else labelled_reading(wildcards),
    output:
        splits=SPLITS,
        set_aside=SET_ASIDE,
        account=ACCOUNT,
    params:
        script=script("split"),
        seed=seed_of,
        split=Json(study.split),
    priority: EARLY
    log: run_log_of("split/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb_per_mb=20)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --documents {input.documents:q} \
            --reading {input.reading:q} \
            --seed {params.seed:q} \
            --split {params.split:q} \
            --splits {output.splits:q} \
            --set-aside {output.set_aside:q} \
            --account {output.account:q} \
            2> {log:q}
        """
