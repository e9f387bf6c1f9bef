# Which files the rules read, where that depends on the study.


def for_each(pattern, names=study.names):
    return expand(pattern, name=names)


def half_files(half, names, terminals=()):
    """What scoring formulas on a half reads; feature metrics only if `terminals` has any."""
    patterns = {"documents": DOCUMENTS, "splits": SPLITS, **METRICS[half]}
    if terminals:
        from pipelinelib.credibility.features import FEATURE_METRICS

        if FEATURE_METRICS.keys() & set(terminals):
            patterns["features"] = FEATURES[half]
    if isinstance(names, str):
        return {role: pattern.format(name=names) for role, pattern in patterns.items()}
    return {role: for_each(pattern, names) for role, pattern in patterns.items()}


def downloaded(wildcards):
    places = study.collection(wildcards.name).locations
    return {
        role: DOWNLOAD.format(sha256=place.sha256, file=re.sub("[{}/]", "_", place.file_name))
        for role, place in places.items()
        if place.sha256
    }


def evolution_files(names):
    return {"kernels": compiling.receipt, **half_files("evolution", names, study.evolution.terminals)}


def others(name):
    return [other for other in study.names if other != name]


def validation_files(name, terminals):
    files = {"kernels": compiling.receipt, **half_files("validation", name, terminals)}
    return files | ({"factors": FACTORS.format(name=name)} if study.collection(name).factors else {})


def formula_predictions(name):
    """The collection's own champion first, since its file has the baselines."""
    return [
        *expand(OF_CHAMPION, name=name, source=[name, *others(name)]),
        *for_each(OF_SHARED, [name] * study.transfer),
        *expand(OF_FORMULA, name=name, formula=sorted(study.formulas)),
    ]


def all_predictions(name):
    return [
        *formula_predictions(name),
        *expand(OF_CLASSIFIER, name=name, method=study.classifiers(name)),
        *expand(OF_BASELINE, name=name, method=sorted(baseline.name for baseline in study.baselines)),
    ]


def every(predictions):
    return [file for name in study.names for file in predictions(name)]
