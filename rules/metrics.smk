# Terminals and graph factors, from each fold's training documents alone.

tabulating = step("metrics", "{name}", lambda name: study.pick("metrics"), memory=(400, 40), minutes=(5, 0.3))


rule metrics:
    """The paper's 28 terminals for every fold of both halves."""
    input:
        documents=DOCUMENTS,
        splits=SPLITS,
        flag=tabulating.flag,
    output:
        evolution=list(METRICS["evolution"].values()),
        validation=list(METRICS["validation"].values()),
        receipt=tabulating.receipt,
    threads: FOLD_THREADS
    log:
        tabulating.log,
    conda:
        ENVIRONMENT
    params:
        command=tabulating.shell,
    resources:
        mem_mb=tabulating.mem_mb,
        runtime=tabulating.runtime,
    shell:
        tabulating.command


featuring = step("features", "{name}", lambda name: study.pick("seed"), memory=(400, 30), minutes=(5, 0.3))


rule features:
    """Volovici's feature metrics, for the formulas and searches that use them."""
    input:
        documents=DOCUMENTS,
        splits=SPLITS,
        flag=featuring.flag,
    output:
        **FEATURES,
        receipt=featuring.receipt,
    threads: FOLD_THREADS
    log:
        featuring.log,
    conda:
        ENVIRONMENT
    params:
        command=featuring.shell,
    resources:
        mem_mb=featuring.mem_mb,
        runtime=featuring.runtime,
    shell:
        featuring.command


linking = step("factors", "{name}", memory=(700, 60), minutes=(5, 0.3))


rule factors:
    """The citation and author factors of each validation document."""
    input:
        documents=DOCUMENTS,
        splits=SPLITS,
        flag=linking.flag,
    output:
        factors=FACTORS,
        receipt=linking.receipt,
    log:
        linking.log,
    conda:
        ENVIRONMENT
    params:
        command=linking.shell,
    resources:
        mem_mb=linking.mem_mb,
        runtime=linking.runtime,
    shell:
        linking.command
