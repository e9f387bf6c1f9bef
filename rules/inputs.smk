# Which files the rules read, where that depends on the study.


def for_each(pattern, names=study.names):
    return filled(pattern, name=names)


def in_every_run(*patterns):
    return [file for some in patterns for file in expand(some, run=study.runs)]


def in_first_run(patterns):
    return expand(patterns, run=study.runs[0])


def of(collection, pattern):
    return pattern.format(name=collection.name)


def others(name):
    return [other for other in study.names if other != name]


def own_file(path):
    """`local` keeps a module's prefix off the user's own files."""
    return local(plain_path(path)) if path else []


def raw_files(collection):
    files = {"source": [], "citation_file": [], "coauthor_file": [], "stop_words": own_file(collection.stop_file)}
    for role, place in collection.locations.items():
        files[role] = own_file(place.path) or DOWNLOAD.format(sha256=place.sha256, file=re.sub("[{}<>/]", "_", place.file_name))
    return files


def labelled_documents(names):
    """With their corrections. Only encoding, which needs no labels, takes them as they were read."""
    return [(CORRECTED_DOCUMENTS if study.collection(name).corrections else DOCUMENTS).format(name=name) for name in names]


def documents_of(wildcards):
    return labelled_documents([wildcards.name])[0]


def encoder_key(collection):
    """Collections that name the same encoder share its file."""
    name = re.sub(r"[^\w.-]", "_", Path(collection.encoder.partition("@")[0]).name)
    return f"{name}.{digest(collection.encoder)[:8]}"


ENCODERS = {encoder_key(collection): collection for collection in study.collections if collection.encoder}


def encoder_of(wildcards):
    collection = study.collection(wildcards.name)
    return [ENCODER.format(encoder=encoder_key(collection))] if collection.encoder else []


def vectors_of(wildcards):
    """The file with a vector for each document, if the collection has any."""
    collection = study.collection(wildcards.name)
    return [VECTORS] if collection.encoder else [DOCUMENTS] if collection.vectors else []


def vectors_for_method(wildcards):
    return vectors_of(wildcards) if wildcards.method in (CREDENCE, ENCODER_LR) else []


def features_for(half, terminals):
    """The feature metrics, only if `terminals` has any."""
    if not terminals:
        return []
    from pipelinelib.credibility.features import FEATURE_METRICS  # slow, and seldom needed

    return [FEATURES[half]] if FEATURE_METRICS.keys() & set(terminals) else []


def graph_factors(wildcards):
    return [FACTORS] if study.collection(wildcards.name).factors else []


def evolution_files(names):
    patterns = {
        "splits": [SPLITS],
        "metrics": METRICS["evolution"],
        "features": features_for("evolution", study.evolution.terminals),
    }
    files = {role: [file for name in names for file in for_each(some, name)] for role, some in patterns.items()}
    return {"kernels": KERNELS, "documents": labelled_documents(names), **files}


def formula_predictions(name):
    """The collection's own champion first, since its file has the baselines."""
    return [
        *filled(OF_CHAMPION, name=name, source=[name, *others(name)]),
        *for_each(OF_SHARED, [name] * study.transfer),
        *filled(OF_FORMULA, name=name, formula=sorted(study.formulas)),
    ]


def all_predictions(name):
    return [
        *formula_predictions(name),
        *filled(OF_CLASSIFIER, name=name, method=study.classifiers(name)),
        *filled(OF_BASELINE, name=name, method=sorted(baseline.name for baseline in study.baselines)),
    ]


def every(predictions):
    return [file for name in study.names for file in predictions(name)]


def summaries_of_target(_):
    """Every seed's scores and tests. The target `tables` must not wait for the slower methods."""
    if hooks.targets(workflow) == {"tables"}:
        return {"scores": in_every_run(TABLE_SCORES), "comparisons": in_every_run(TABLE_COMPARISONS)}
    return {"scores": in_every_run(SCORES), "comparisons": in_every_run(COMPARISONS)}
