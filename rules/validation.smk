# Every method on the validation half. One file for each pair, so that a new collection or
# formula adds jobs and repeats none.


rule apply_champion:
    """One collection's champion on another. On its own, the paper's baselines run beside it."""
    input:
        function=FUNCTION.replace("{name}", "{source}"),
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
        metrics=METRICS["validation"],
        features=features_for("validation"),
        factors=graph_factors,
    output:
        predictions=OF_CHAMPION,
    params:
        script=script_with_own_metrics("apply_champion"),
        method=lambda wildcards: CHAMPION + wildcards.source,
        controls=lambda wildcards: "--with-controls" if wildcards.source == wildcards.name else "",
        printed=lambda wildcards: Json(PRINTED_CHAMPIONS if study.replication and wildcards.get("source") == wildcards.name else {}),
        factor_names=lambda wildcards: study.collection(wildcards.name).factors,
        classifier=Json(study.classifier),
        own_metrics=own_metrics_of,
    log: run_log_of("apply/{name} champion {source}")
    conda: ENVIRONMENT
    resources: **needs(mb=700, mb_per_mb=2)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --method {params.method:q} {params.controls} \
            --function {input.function:q} \
            --printed {params.printed:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --metrics {input.metrics:q} \
            --features {input.features:q} \
            --factors {input.factors:q} \
            --factor-names {params.factor_names:q} \
            --classifier {params.classifier:q} \
            --own-metrics {params.own_metrics:q} \
            --predictions {output.predictions:q} \
            2> {log:q}
        """


# The function that was evolved on all the other collections.
use rule apply_champion as apply_shared with:
    input:
        function=SHARED_WITHOUT,
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
        metrics=METRICS["validation"],
        features=features_for("validation"),
        factors=graph_factors,
    output:
        predictions=OF_SHARED,
    params:
        method=SHARED,
        controls="",
    log: run_log_of("apply/{name} shared")


# The champion of one of `searches`, on its own collection.
use rule apply_champion as apply_search with:
    input:
        function=SEARCHED,
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
        metrics=METRICS["validation"],
        features=features_for("validation"),
        factors=graph_factors,
    output:
        predictions=OF_SEARCH,
    wildcard_constraints:
        search=searches_for("nb"),
    params:
        method="{search}",
        controls="",
    log: run_log_of("apply/{name} search {search}")


rule apply_formula:
    """One of the user's own formulas."""
    input:
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
        metrics=METRICS["validation"],
        features=features_for("validation"),
        factors=graph_factors,
    output:
        predictions=OF_FORMULA,
    params:
        script=script_with_own_metrics("apply_formula"),
        formula=lambda wildcards: study.formula(wildcards.formula),
        factor_names=lambda wildcards: study.collection(wildcards.name).factors,
        classifier=Json(study.classifier),
        own_metrics=own_metrics_of,
    log: run_log_of("apply/{name} formula {formula}")
    conda: ENVIRONMENT
    resources: **needs(mb=700, mb_per_mb=2)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --method {wildcards.formula:q} \
            --formula {params.formula:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --metrics {input.metrics:q} \
            --features {input.features:q} \
            --factors {input.factors:q} \
            --factor-names {params.factor_names:q} \
            --classifier {params.classifier:q} \
            --own-metrics {params.own_metrics:q} \
            --predictions {output.predictions:q} \
            2> {log:q}
        """


# One of the user's own metrics, alone.
use rule apply_formula as apply_terminal with:
    output:
        predictions=OF_TERMINAL,
    log: run_log_of("apply/{name} terminal {formula}")


rule classify:
    """An SVM, or `credence`, on the same folds."""
    input:
        documents=documents_of,
        reading=READING,
        vectors=vectors_for_method,
        splits=SPLITS,
    output:
        predictions=OF_CLASSIFIER,
    params:
        script=script("classify"),
        links=lambda wildcards: "--with-links" if study.collection(wildcards.name).factors and wildcards.method != "svm" else "",
        labels="",
        seed=seed_of,
    threads: fold_threads
    log: run_log_of("classify/{name} {method}")
    conda: ENVIRONMENT
    resources: **needs(mb=600, mb_per_mb=100, minutes=10, minutes_per_mb=2)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --method {wildcards.method:q} {params.links} {params.labels} \
            --documents {input.documents:q} \
            --reading {input.reading:q} \
            --vectors {input.vectors:q} \
            --splits {input.splits:q} \
            --seed {params.seed:q} \
            --threads {threads} \
            --predictions {output.predictions:q} \
            2> {log:q}
        """


rule baseline:
    """A comparison classifier, or the user's own estimator, on the same folds."""
    input:
        documents=documents_of,
        splits=SPLITS,
    output:
        predictions=OF_BASELINE,
    params:
        script=lambda wildcards: script("baseline", study.baseline(wildcards.method).estimator),
        baseline=lambda wildcards: Json(study.baseline(wildcards.method)),
        seed=seed_of,
    threads: fold_threads
    log: run_log_of("baseline/{name} {method}")
    conda: ENVIRONMENT
    resources: **needs(mb=600, mb_per_mb=100, minutes=10, minutes_per_mb=2)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --baseline {params.baseline:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --seed {params.seed:q} \
            --threads {threads} \
            --predictions {output.predictions:q} \
            2> {log:q}
        """
