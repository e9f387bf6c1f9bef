# Collections with a fixed `test`. The saved models and the suspects never read these files.


rule read_test:
    """Read a test file as its training file was read."""
    input:
        unpack(test_files),
        training_reading=READING,
    output:
        documents=TEST_DOCUMENTS,
        vocabulary=TEST_VOCABULARY,
        reading=TEST_READING,
    params:
        script=script("read_test"),
        options=lambda wildcards: Json(study.collection(wildcards.name).test_options),
    priority: EARLY
    log: log_of("read_test/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=1000, mb_per_mb=40, minutes=10, minutes_per_mb=0.1)
    shell:
        r"""
        {params.script} \
            --source {input.source:q} \
            --citation-file {input.citation_file:q} \
            --coauthor-file {input.coauthor_file:q} \
            --training-reading {input.training_reading:q} \
            --options {params.options:q} \
            --documents {output.documents:q} \
            --vocabulary {output.vocabulary:q} \
            --reading {output.reading:q} \
            2> {log:q}
        """


rule add_test:
    """Put the test documents after the training documents, and count those that are in both."""
    input:
        training=lambda wildcards: [labelled_documents(wildcards), VOCABULARY, labelled_reading(wildcards)],
        test=[TEST_DOCUMENTS, TEST_VOCABULARY, TEST_READING],
    output:
        documents=WITH_TEST,
        account=TEST_ACCOUNT,
    params:
        script=script("add_test"),
        links=lambda wildcards: "--with-links" if study.collection(wildcards.name).factors else "",
    priority: EARLY
    log: log_of("add_test/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=1000, mb_per_mb=40)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} {params.links} \
            --training {input.training:q} \
            --test {input.test:q} \
            --documents {output.documents:q} \
            --account {output.account:q} \
            2> {log:q}
        """
