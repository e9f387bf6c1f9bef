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


def located(place):
    if not place:
        return []
    return own_file(place.path) or DOWNLOAD.format(sha256=place.sha256, file=re.sub("[{}<>/]", "_", place.file_name))


def raw_files(collection, source=None):
    return {
        "source": located(source or collection),
        "citation_file": located(collection.citation_file),
        "coauthor_file": located(collection.coauthor_file),
        "stop_words": own_file(collection.stop_file),
    }


def test_files(wildcards):
    collection = study.collection(wildcards.name)
    return raw_files(collection, collection.test)


def labelled_documents_of(name):
    """With their corrections. Only encoding, which needs no labels, takes them as they were read."""
    return (CORRECTED_DOCUMENTS if study.collection(name).corrections else DOCUMENTS).format(name=name)


def labelled_documents(wildcards):
    return labelled_documents_of(wildcards.name)


def labelled_reading(wildcards):
    return CORRECTED_READING if study.collection(wildcards.name).corrections else READING


def studied_documents(names):
    """The labelled documents, followed by any fixed test set."""
    return [WITH_TEST.format(name=name) if name in FIXED else labelled_documents_of(name) for name in names]


def documents_of(wildcards):
    return studied_documents([wildcards.name])[0]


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
    """Those of the training documents, then those of any fixed test set."""
    files = vectors_of(wildcards) if wildcards.method in (CREDENCE, ENCODER_LR) else []
    collection = study.collection(wildcards.name)
    if files and collection.test:
        files.append(TEST_VECTORS if collection.encoder else TEST_DOCUMENTS)
    return files


def features_for(half):
    """The feature metrics, only for a job whose terminals include one."""
    return lambda wildcards: [FEATURES[half]] if set(terminals_of(wildcards)) & set(FEATURE_TERMINALS) else []


def graph_factors(wildcards):
    return [FACTORS] if study.collection(wildcards.name).factors else []


def evolution_files(names):
    patterns = {
        "splits": [SPLITS],
        "metrics": METRICS["evolution"],
        "features": features_for("evolution")({}),
    }
    files = {role: [file for name in names for file in for_each(some, name)] for role, some in patterns.items()}
    return {"kernels": KERNELS, "documents": studied_documents(names), **files}


def formula_predictions(name):
    """The collection's own champion first, since its file has the baselines."""
    return [
        *filled(OF_CHAMPION, name=name, source=[name, *others(name)]),
        *for_each(OF_SHARED, [name] * study.transfer),
        *filled(OF_FORMULA, name=name, formula=sorted(study.formulas)),
        *filled(OF_TERMINAL, name=name, formula=sorted(study.terminals)),
        *filled(OF_SEARCH, name=name, search=study.searches_on(name, "nb")),
    ]


def all_predictions(name):
    return [
        *formula_predictions(name),
        *filled(OF_CLASSIFIER, name=name, method=study.classifiers(name)),
        *filled(OF_SEARCH, name=name, search=study.searches_on(name, "svm", "links")),
        *filled(OF_SHARED_SVM, name=name, search=study.searches_on(name, "svm") * study.transfer),
        *filled(OF_BASELINE, name=name, method=sorted(baseline.name for baseline in study.baselines)),
    ]


def searched_functions(*classifiers, among=study.all_searches):
    searches = {name: [one for one in study.searches_on(name, *classifiers) if one in among] for name in study.names}
    return [file for name in searches for file in filled(SEARCHED, name=name, search=searches[name])]


def every(predictions, names=study.names):
    return [file for name in names for file in predictions(name)]


def summaries_of_target(_):
    """Every seed's scores and tests. The target `tables` must not wait for the slower methods."""
    if hooks.targets(workflow) == {"tables"}:
        return {"scores": in_every_run(TABLE_SCORES), "comparisons": in_every_run(TABLE_COMPARISONS)}
    return {"scores": in_every_run(SCORES), "comparisons": in_every_run(COMPARISONS)}
