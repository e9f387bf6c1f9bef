# Searches with `classifier: svm`. They need the terminals of absent terms too, and compute their own.


rule evolve_svm:
    """Tune the SVM, and evolve the formula that scales its terms."""
    input:
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
    output:
        function=SEARCHED,
    wildcard_constraints:
        search=searches_for("svm"),
    params:
        script=script_with_own_metrics("evolve_svm"),
        names="{name}",
        shared="",
        seed=seed_of,
        definitions=study.metrics.definitions,
        evolution=lambda wildcards: Json(settings_of(wildcards)),
        own_metrics=own_metrics_of,
    threads: fold_threads
    priority: EARLY - 1
    log: run_log_of("evolve/{name} search {search}")
    conda: ENVIRONMENT
    resources: **needs(mb=600, mb_per_mb=100, minutes=10, minutes_per_mb=LARGEST_BUDGET / 1000)
    shell:
        r"""
        {params.script} \
            --names {params.names:q} {params.shared} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --seed {params.seed:q} \
            --definitions {params.definitions:q} \
            --evolution {params.evolution:q} \
            --own-metrics {params.own_metrics:q} \
            --threads {threads} \
            --function {output.function:q} \
            2> {log:q}
        """


# One formula from all the collections but one.
use rule evolve_svm as evolve_svm_on_others with:
    input:
        kernels=KERNELS,
        documents=lambda wildcards: studied_documents(others(wildcards.name)),
        splits=lambda wildcards: for_each(SPLITS, others(wildcards.name)),
    output:
        function=SVM_WITHOUT,
    params:
        names=lambda wildcards: others(wildcards.name),
        shared="--shared",
    log: run_log_of("evolve/without {name} search {search}")


# One formula from them all.
use rule evolve_svm as evolve_svm_on_all with:
    input:
        kernels=KERNELS,
        documents=studied_documents(study.names),
        splits=for_each(SPLITS),
    output:
        function=SVM_BY_ALL,
    params:
        names=study.names,
        shared="--shared",
    log: run_log_of("evolve/on all search {search}")


rule apply_svm:
    """That formula and the best hand-made one, on the validation half."""
    input:
        function=SEARCHED,
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
    output:
        predictions=OF_SEARCH,
    wildcard_constraints:
        search=searches_for("svm"),
    params:
        script=script_with_own_metrics("apply_svm"),
        method="{search}",
        seed=seed_of,
        definitions=study.metrics.definitions,
        own_metrics=own_metrics_of,
    threads: fold_threads
    log: run_log_of("apply/{name} search {search}")
    conda: ENVIRONMENT
    resources: **needs(mb=600, mb_per_mb=100)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --method {params.method:q} \
            --function {input.function:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --seed {params.seed:q} \
            --definitions {params.definitions:q} \
            --own-metrics {params.own_metrics:q} \
            --threads {threads} \
            --predictions {output.predictions:q} \
            2> {log:q}
        """


# The formula that was evolved on all the other collections.
use rule apply_svm as apply_shared_svm with:
    input:
        function=SVM_WITHOUT,
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
    output:
        predictions=OF_SHARED_SVM,
    params:
        method=lambda wildcards: shared_form(wildcards.search),
    log: run_log_of("apply/{name} shared {search}")
