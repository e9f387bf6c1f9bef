# Models, predictions and suspect labels, from all the labelled documents.

COLLECTION = {"documents": DOCUMENTS, "vocabulary": VOCABULARY}


training = step("train", "{name}", lambda name: study.pick("seed"), memory=(1000, 200), minutes=(10, 1))


rule train:
    """Fit, calibrate and save `credence`."""
    input:
        **COLLECTION,
        reading=READING,
        flag=training.flag,
    output:
        model=MODEL,
        receipt=training.receipt,
    log:
        training.log,
    conda:
        ENVIRONMENT
    params:
        command=training.shell,
    resources:
        mem_mb=training.mem_mb,
        runtime=training.runtime,
    shell:
        training.command


predicting = step(
    "predict",
    "{name}",
    lambda name: {"unlabelled": study.collection(name).unlabelled},
    raw=lambda name: list(filter(None, [study.collection(name).unlabelled])),
    memory=(1000, 5),
)


rule predict:
    """Label the rows that have no label, then the `unlabelled` file."""
    input:
        **COLLECTION,
        model=MODEL,
        flag=predicting.flag,
    output:
        predictions=PREDICTIONS,
        receipt=predicting.receipt,
    log:
        predicting.log,
    conda:
        ENVIRONMENT
    params:
        command=predicting.shell,
    resources:
        mem_mb=predicting.mem_mb,
        runtime=predicting.runtime,
    shell:
        predicting.command


suspecting = step("suspects", "{name}", lambda name: study.pick("seed"), memory=(1000, 200), minutes=(10, 1))


rule suspects:
    """Rank the labelled documents by how little they deserve their label."""
    input:
        **COLLECTION,
        flag=suspecting.flag,
    output:
        suspects=SUSPECTS,
        receipt=suspecting.receipt,
    log:
        suspecting.log,
    conda:
        ENVIRONMENT
    params:
        command=suspecting.shell,
    resources:
        mem_mb=suspecting.mem_mb,
        runtime=suspecting.runtime,
    shell:
        suspecting.command
