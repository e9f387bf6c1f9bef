# Documents to vectors, for the collections that name an encoder.


rule fetch_encoder:
    """Copy an encoder into the results, so that no other job needs a network."""
    input:
        folder=lambda wildcards: own_file(ENCODERS[wildcards.encoder].encoder_folder),
    output:
        encoder=ENCODER,
    params:
        script=script("fetch_encoder"),
        name=lambda wildcards: ENCODERS[wildcards.encoder].encoder,
    localrule: True
    priority: EARLY
    log: log_of("fetch_encoder/{encoder}")
    conda: ENVIRONMENT
    resources: **needs(mb=2000)
    shell:
        r"""
        {params.script} \
            --name {params.name:q} \
            --encoder {output.encoder:q} \
            2> {log:q}
        """


rule encode:
    """Encode each text of a collection once, for every fold, the model and the suspects."""
    input:
        documents=DOCUMENTS,
        reading=READING,
        encoder=encoder_of,
    output:
        vectors=VECTORS,
    params:
        script=script("encode"),
    threads: fold_threads
    priority: EARLY
    log: log_of("encode/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=500, mb_per_mb=20, minutes=10, minutes_per_mb=2)
    shell:
        r"""
        {params.script} \
            --documents {input.documents:q} \
            --reading {input.reading:q} \
            --encoder {input.encoder:q} \
            --threads {threads} \
            --vectors {output.vectors:q} \
            2> {log:q}
        """


# The same for a fixed test set.
use rule encode as encode_test with:
    input:
        documents=TEST_DOCUMENTS,
        reading=TEST_READING,
        encoder=encoder_of,
    output:
        vectors=TEST_VECTORS,
    log: log_of("encode/{name} test")
