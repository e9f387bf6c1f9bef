# Credibility functions, from the evolution half alone.

LARGEST_BUDGET = max(one.population * one.generations for one in (study.evolution, *study.all_searches.values()))


rule compile:
    """Compile the evaluator while the collections are read, so that later jobs only load it."""
    output:
        touch(KERNELS),
    params:
        script=script("compile"),
    priority: EARLY
    log: log_of("compile/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            2> {log:q}
        """


rule evolve:
    """Evolve a function on each fold, keep a champion, and tune the control."""
    input:
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
        metrics=METRICS["evolution"],
        features=features_for("evolution"),
    output:
        function=FUNCTION,
    params:
        script=script_with_own_metrics("evolve"),
        names="{name}",
        seed=seed_of,
        classifier=Json(study.classifier),
        evolution=lambda wildcards: Json(settings_of(wildcards)),
        own_metrics=own_metrics_of,
    threads: fold_threads
    priority: EARLY - 1
    log: run_log_of("evolve/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb=400, mb_per_mb=2, minutes=10, minutes_per_mb=LARGEST_BUDGET / 50_000)
    shell:
        r"""
        {params.script} \
            --names {params.names:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --metrics {input.metrics:q} \
            --features {input.features:q} \
            --seed {params.seed:q} \
            --classifier {params.classifier:q} \
            --evolution {params.evolution:q} \
            --own-metrics {params.own_metrics:q} \
            --threads {threads} \
            --function {output.function:q} \
            2> {log:q}
        """


# One of `searches`. It has the same random streams, so only its settings make the difference.
use rule evolve as search with:
    output:
        function=SEARCHED,
    wildcard_constraints:
        search=searches_for("nb"),
    log: run_log_of("evolve/{name} search {search}")


# One function from all the collections but one.
use rule evolve as evolve_on_others with:
    input:
        unpack(lambda wildcards: evolution_files(others(wildcards.name))),
    output:
        function=SHARED_WITHOUT,
    params:
        names=lambda wildcards: others(wildcards.name),
    log: run_log_of("evolve/without {name}")


# One function from them all.
use rule evolve as evolve_on_all with:
    input:
        **evolution_files(study.names),
    output:
        function=SHARED_BY_ALL,
    params:
        names=study.names,
    log: run_log_of("evolve/on all")
