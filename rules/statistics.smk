# Predictions to scores, tests and measures. The paper's tables have a chain of their own,
# so that they never wait for the slower classifiers.


rule score_formulas:
    """Micro- and macro-F1 of every fold."""
    input:
        predictions=every(formula_predictions),
    output:
        scores=TABLE_SCORES,
    params:
        script=script("score"),
    log: run_log_of("score/formulas")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --predictions {input.predictions:q} \
            --scores {output.scores:q} \
            2> {log:q}
        """


# The same for every method.
use rule score_formulas as score_all with:
    input:
        predictions=every(all_predictions),
    output:
        scores=SCORES,
    log: run_log_of("score/all")


rule compare_formulas:
    """Paired tests of each method against its references."""
    input:
        scores=TABLE_SCORES,
        tested=every(formula_predictions, FIXED),
        documents=studied_documents(study.names),
        splits=for_each(SPLITS),
    output:
        comparisons=TABLE_COMPARISONS,
    params:
        script=script("compare"),
        names=study.names,
        pairs=Json({name: study.pairs(name) for name in study.names}),
        confidence=study.statistics.confidence,
    log: run_log_of("compare/formulas")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --names {params.names:q} \
            --documents {input.documents:q} \
            --splits {input.splits:q} \
            --scores {input.scores:q} \
            --tested {input.tested:q} \
            --pairs {params.pairs:q} \
            --confidence {params.confidence:q} \
            --comparisons {output.comparisons:q} \
            2> {log:q}
        """


# The same for every method.
use rule compare_formulas as compare_all with:
    input:
        scores=SCORES,
        tested=every(all_predictions, FIXED),
        documents=studied_documents(study.names),
        splits=for_each(SPLITS),
    output:
        comparisons=COMPARISONS,
    log: run_log_of("compare/all")


rule measures:
    """Precision, recall and the rest for every class, and the confusion matrices."""
    input:
        predictions=every(all_predictions),
    output:
        measures=MEASURES,
        matrices=CONFUSIONS,
    params:
        script=script("measures"),
        beta=study.measures.beta,
    log: run_log_of("measures/all")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --predictions {input.predictions:q} \
            --beta {params.beta:q} \
            --measures {output.measures:q} \
            --matrices {output.matrices:q} \
            2> {log:q}
        """
