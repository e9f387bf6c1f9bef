# Evolving how the content, the citations and the authors combine.


rule link_terminals:
    """What each factor says of each document and class, learnt from the other folds."""
    input:
        function=FUNCTION,
        kernels=KERNELS,
        documents=documents_of,
        splits=SPLITS,
        metrics=lambda wildcards: METRICS[wildcards.half],
        features=lambda wildcards: features_for(wildcards.half)(wildcards),
    output:
        terminals=LINK_VALUES,
    params:
        script=script_with_own_metrics("link_terminals"),
        venue=lambda wildcards: "--with-venue" if study.collection(wildcards.name).venue else "",
        classifier=Json(study.classifier),
        own_metrics=own_metrics_of,
    log: run_log_of("link_terminals/{name} {half}")
    conda: ENVIRONMENT
    resources: **needs(mb=700, mb_per_mb=60, minutes_per_mb=0.3)
    shell:
        r"""
        {params.script} \
            --half {wildcards.half:q} {params.venue} \
            --function {input.function:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --metrics {input.metrics:q} \
            --features {input.features:q} \
            --classifier {params.classifier:q} \
            --own-metrics {params.own_metrics:q} \
            --terminals {output.terminals:q} \
            2> {log:q}
        """


rule evolve_links:
    """Tune a weight for each factor, as the control, and evolve a formula from there."""
    input:
        kernels=KERNELS,
        terminals=filled(LINK_VALUES, half="evolution"),
    output:
        function=SEARCHED,
    wildcard_constraints:
        search=searches_for("links"),
    params:
        script=script("evolve_links"),
        seed=seed_of,
        evolution=lambda wildcards: Json(settings_of(wildcards)),
    log: run_log_of("evolve/{name} search {search}")
    conda: ENVIRONMENT
    resources: **needs(mb_per_mb=40, minutes=10, minutes_per_mb=LARGEST_BUDGET / 10_000)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --terminals {input.terminals:q} \
            --seed {params.seed:q} \
            --evolution {params.evolution:q} \
            --function {output.function:q} \
            2> {log:q}
        """


rule apply_links:
    """That formula and its control, on the validation half."""
    input:
        function=SEARCHED,
        kernels=KERNELS,
        terminals=filled(LINK_VALUES, half="validation"),
        documents=documents_of,
        splits=SPLITS,
    output:
        predictions=OF_SEARCH,
    wildcard_constraints:
        search=searches_for("links"),
    params:
        script=script("apply_links"),
    log: run_log_of("apply/{name} search {search}")
    conda: ENVIRONMENT
    resources: **needs(mb=700)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --method {wildcards.search:q} \
            --function {input.function:q} \
            --terminals {input.terminals:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --predictions {output.predictions:q} \
            2> {log:q}
        """
