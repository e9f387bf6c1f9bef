# Terminals and graph factors, from each fold's training documents alone.


rule metrics:
    """The paper's 28 terminals for every fold of both halves."""
    input:
        documents=documents_of,
        splits=SPLITS,
    output:
        evolution=METRICS["evolution"],
        validation=METRICS["validation"],
    params:
        script=script("metrics"),
        definitions=study.metrics.definitions,
    threads: fold_threads
    priority: EARLY
    log: run_log_of("metrics/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=400, mb_per_mb=40, minutes_per_mb=0.3)
    shell:
        r"""
        {params.script} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --definitions {params.definitions:q} \
            --threads {threads} \
            --evolution {output.evolution:q} \
            --validation {output.validation:q} \
            2> {log:q}
        """


rule features:
    """Volovici's feature metrics, for the formulas and searches that use them."""
    input:
        documents=documents_of,
        splits=SPLITS,
    output:
        evolution=FEATURES["evolution"],
        validation=FEATURES["validation"],
    params:
        script=script("features"),
        seed=seed_of,
    threads: fold_threads
    log: run_log_of("features/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=400, mb_per_mb=30, minutes_per_mb=0.3)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --seed {params.seed:q} \
            --threads {threads} \
            --evolution {output.evolution:q} \
            --validation {output.validation:q} \
            2> {log:q}
        """


rule factors:
    """The citation and author factors of each validation document."""
    input:
        documents=documents_of,
        splits=SPLITS,
    output:
        factors=FACTORS,
    params:
        script=script("factors"),
    log: run_log_of("factors/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=700, mb_per_mb=60, minutes_per_mb=0.3)
    shell:
        r"""
        {params.script} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --output {output.factors:q} \
            2> {log:q}
        """
