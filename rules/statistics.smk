# Predictions to scores, tests and measures. The paper's tables have a chain of their own,
# so that they never wait for the slower classifiers.


scoring_formulas = step("score", "formulas", lambda: listed(formula_predictions))


rule score_formulas:
    """Micro- and macro-F1 of every fold."""
    input:
        predictions=every(formula_predictions),
        flag=scoring_formulas.flag,
    output:
        scores=TABLE_SCORES,
        receipt=scoring_formulas.receipt,
    log:
        scoring_formulas.log,
    conda:
        ENVIRONMENT
    params:
        command=scoring_formulas.shell,
    resources:
        mem_mb=scoring_formulas.mem_mb,
        runtime=scoring_formulas.runtime,
    shell:
        scoring_formulas.command


scoring = step("score", "all", lambda: listed(all_predictions))


use rule score_formulas as score_all with:
    input:
        predictions=every(all_predictions),
        flag=scoring.flag,
    output:
        scores=SCORES,
        receipt=scoring.receipt,
    log:
        scoring.log,
    params:
        command=scoring.shell,


comparing_formulas = step("compare", "formulas", comparison_settings)


rule compare_formulas:
    """Paired t-tests of each method against its references."""
    input:
        scores=TABLE_SCORES,
        documents=for_each(DOCUMENTS),
        splits=for_each(SPLITS),
        flag=comparing_formulas.flag,
    output:
        comparisons=TABLE_COMPARISONS,
        receipt=comparing_formulas.receipt,
    log:
        comparing_formulas.log,
    conda:
        ENVIRONMENT
    params:
        command=comparing_formulas.shell,
    resources:
        mem_mb=comparing_formulas.mem_mb,
        runtime=comparing_formulas.runtime,
    shell:
        comparing_formulas.command


comparing = step("compare", "all", comparison_settings)


use rule compare_formulas as compare_all with:
    input:
        scores=SCORES,
        documents=for_each(DOCUMENTS),
        splits=for_each(SPLITS),
        flag=comparing.flag,
    output:
        comparisons=COMPARISONS,
        receipt=comparing.receipt,
    log:
        comparing.log,
    params:
        command=comparing.shell,


measuring = step("measures", settings=lambda: listed(all_predictions) | study.pick("measures"))


rule measures:
    """Precision, recall and the rest for every class, and the confusion matrices."""
    input:
        predictions=every(all_predictions),
        flag=measuring.flag,
    output:
        measures=MEASURES,
        confusions=CONFUSIONS,
        receipt=measuring.receipt,
    log:
        measuring.log,
    conda:
        ENVIRONMENT
    params:
        command=measuring.shell,
    resources:
        mem_mb=measuring.mem_mb,
        runtime=measuring.runtime,
    shell:
        measuring.command
