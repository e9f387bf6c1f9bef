# Collections with `multi_label`, on all their documents. The paper's tables keep to those with one label.


rule split_label_sets:
    """Deal the documents into folds that are even in every label."""
    input:
        documents=documents_of,
    output:
        splits=SET_SPLITS,
    params:
        script=script("split_label_sets"),
        seed=seed_of,
        folds=study.split.folds,
        duplicates=study.split.duplicates,
    log: run_log_of("split_label_sets/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb_per_mb=20)
    shell:
        r"""
        {params.script} \
            --name {wildcards.name:q} \
            --documents {input.documents:q} \
            --seed {params.seed:q} \
            --folds {params.folds:q} \
            --duplicates {params.duplicates:q} \
            --splits {output.splits:q} \
            2> {log:q}
        """


# `credence`, or a one-against-rest rival, on those folds.
use rule classify as classify_label_sets with:
    input:
        documents=documents_of,
        reading=READING,
        vectors=vectors_for_method,
        splits=SET_SPLITS,
    output:
        predictions=OF_SET_CLASSIFIER,
    params:
        labels="--multi-label",
    log: run_log_of("classify_label_sets/{name} {method}")


rule score_label_sets:
    """Each fold's scores, the paired tests, and each label's measures."""
    input:
        predictions=[file for name in MULTI_LABEL for file in filled(OF_SET_CLASSIFIER, name=name, method=study.classifiers(name))],
    output:
        scores=SET_SCORES,
        comparisons=SET_COMPARISONS,
        measures=SET_MEASURES,
    params:
        script=script("score_label_sets"),
        confidence=study.statistics.confidence,
        beta=study.measures.beta,
        pairs=Json({name: study.pairs(name) for name in MULTI_LABEL}),
    log: run_log_of("score_label_sets/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --predictions {input.predictions:q} \
            --confidence {params.confidence:q} \
            --pairs {params.pairs:q} \
            --beta {params.beta:q} \
            --scores {output.scores:q} \
            --comparisons {output.comparisons:q} \
            --measures {output.measures:q} \
            2> {log:q}
        """


rule label_set_tables:
    """`credence` against its rivals, and Volovici's measures."""
    input:
        summaries=SET_SUMMARIES,
        test_sets=for_each(TEST_ACCOUNT, sorted({*FIXED} & {*MULTI_LABEL})),
    output:
        tables=reported(SET_TABLES, "Tables"),
    params:
        script=script("label_set_tables"),
        study=outline_of("measures"),
    log: run_log_of("label_set_tables/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --study {params.study:q} \
            --summaries {input.summaries:q} \
            --test-sets {input.test_sets:q} \
            --tables {output.tables:q} \
            2> {log:q}
        """
