# Every method on the validation half. One file for each pair, so that a new collection or
# formula adds jobs and repeats none.

from pipelinelib.workflow.study import formula_terminals


applying = application_step("{name} champion {source}")


rule apply_champion:
    """One collection's champion on another. On its own, the paper's baselines run beside it."""
    input:
        unpack(lambda wildcards: validation_files(wildcards.name, study.evolution.terminals)),
        function=FUNCTION.replace("{name}", "{source}"),
        flag=applying.flag,
    output:
        predictions=OF_CHAMPION,
        receipt=applying.receipt,
    log:
        applying.log,
    conda:
        ENVIRONMENT
    params:
        command=applying.shell,
    resources:
        mem_mb=applying.mem_mb,
        runtime=applying.runtime,
    shell:
        applying.command


applying_shared = application_step("{name} shared")


use rule apply_champion as apply_shared with:
    input:
        unpack(lambda wildcards: validation_files(wildcards.name, study.evolution.terminals)),
        function=SHARED_WITHOUT,
        flag=applying_shared.flag,
    output:
        predictions=OF_SHARED,
        receipt=applying_shared.receipt,
    log:
        applying_shared.log,
    params:
        command=applying_shared.shell,


applying_formula = application_step("{name} formula {formula}", lambda formula: {"text": study.formulas[formula]})


use rule apply_champion as apply_formula with:
    input:
        unpack(lambda wildcards: validation_files(wildcards.name, formula_terminals(study.formulas[wildcards.formula]))),
        flag=applying_formula.flag,
    output:
        predictions=OF_FORMULA,
        receipt=applying_formula.receipt,
    log:
        applying_formula.log,
    params:
        command=applying_formula.shell,


classifying = step("classify", "{name} {method}", classifier_settings, memory=(600, 100), minutes=(10, 2))


rule classify:
    """An SVM, or `credence`, on the same folds."""
    input:
        documents=DOCUMENTS,
        splits=SPLITS,
        flag=classifying.flag,
    output:
        predictions=OF_CLASSIFIER,
        receipt=classifying.receipt,
    threads: FOLD_THREADS
    log:
        classifying.log,
    conda:
        ENVIRONMENT
    params:
        command=classifying.shell,
    resources:
        mem_mb=classifying.mem_mb,
        runtime=classifying.runtime,
    shell:
        classifying.command


comparing_with = step(
    "baseline",
    "{name} {method}",
    lambda name, method: {
        "baseline": study.baseline(method).model_dump(),
        "estimator_code": session.estimator_hashes[method],
        **study.pick("seed"),
    },
    memory=(600, 100),
    minutes=(10, 2),
)


use rule classify as baseline with:
    input:
        documents=DOCUMENTS,
        splits=SPLITS,
        flag=comparing_with.flag,
    output:
        predictions=OF_BASELINE,
        receipt=comparing_with.receipt,
    log:
        comparing_with.log,
    params:
        command=comparing_with.shell,
