# Models, predictions and suspect labels, from all the labelled documents.


rule train:
    """Fit, calibrate and save `credence`."""
    input:
        documents=labelled_documents,
        vocabulary=VOCABULARY,
        vectors=vectors_of,
        reading=READING,
    output:
        model=MODEL,
    params:
        script=script("train"),
        seed=study.seed,
    log: log_of("train/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=1000, mb_per_mb=200, minutes=10, minutes_per_mb=1)
    shell:
        r"""
        {params.script} \
            --documents {input.documents:q} \
            --vocabulary {input.vocabulary:q} \
            --vectors {input.vectors:q} \
            --reading {input.reading:q} \
            --seed {params.seed:q} \
            --model {output.model:q} \
            &> {log:q}
        """


rule predict:
    """Label the rows that have no label, then the `unlabelled` file."""
    input:
        model=MODEL,
        documents=labelled_documents,
        vocabulary=VOCABULARY,
        vectors=vectors_of,
        encoder=encoder_of,
        unlabelled=lambda wildcards: own_file(study.collection(wildcards.name).unlabelled),
    output:
        predictions=PREDICTIONS,
    params:
        script=script("predict"),
    log: log_of("predict/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=1000, mb_per_mb=5)
    shell:
        r"""
        {params.script} \
            --model {input.model:q} \
            --documents {input.documents:q} \
            --vocabulary {input.vocabulary:q} \
            --vectors {input.vectors:q} \
            --encoder {input.encoder:q} \
            --unlabelled {input.unlabelled:q} \
            --predictions {output.predictions:q} \
            &> {log:q}
        """


rule suspects:
    """Rank the labelled documents by how little they deserve their label."""
    input:
        documents=labelled_documents,
        vocabulary=VOCABULARY,
        vectors=vectors_of,
        reading=READING,
    output:
        suspects=SUSPECTS,
    params:
        script=script("suspects"),
        seed=study.seed,
    log: log_of("suspects/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=1000, mb_per_mb=200, minutes=10, minutes_per_mb=1)
    shell:
        r"""
        {params.script} \
            --documents {input.documents:q} \
            --vocabulary {input.vocabulary:q} \
            --vectors {input.vectors:q} \
            --reading {input.reading:q} \
            --seed {params.seed:q} \
            --suspects {output.suspects:q} \
            &> {log:q}
        """
