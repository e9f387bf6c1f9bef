# Where every result lives, in the order that data flows. docs/results.md describes the files.

import re

from pipelinelib.corpus.source import Reading

R = str(session.results)
ENVIRONMENT = "../envs/environment.yaml"

DOWNLOAD = R + "/downloads/{sha256}/{file}"
DOCUMENTS = R + "/collections/{name}/documents.parquet"
VOCABULARY = R + "/collections/{name}/vocabulary.parquet"
READING = R + "/collections/{name}/reading.json"
SPLITS = R + "/collections/{name}/splits.parquet"
SET_ASIDE = R + "/collections/{name}/set_aside.csv"
ACCOUNT = R + "/collections/{name}/account.txt"
METRICS = {
    half: {part: R + "/metrics/{name}/" + f"{half}_{part}.parquet" for part in ("terms", "profiles", "cells")}
    for half in ("evolution", "validation")
}
FEATURES = {half: R + "/metrics/{name}/" + f"{half}_features.parquet" for half in METRICS}
FACTORS = R + "/factors/{name}.parquet"
FUNCTION = R + "/functions/{name}.json"
SHARED_WITHOUT = R + "/functions/shared/without.{name}.json"
SHARED_BY_ALL = R + "/functions/shared/all.json"
OF_CHAMPION = R + "/folds/{name}/champion.{source}.parquet"
OF_SHARED = R + "/folds/{name}/shared.parquet"
OF_FORMULA = R + "/folds/{name}/formula.{formula}.parquet"
OF_CLASSIFIER = R + "/folds/{name}/classifier.{method}.parquet"
OF_BASELINE = R + "/folds/{name}/baseline.{method}.parquet"
TABLE_SCORES = R + "/tables/scores.parquet"
TABLE_COMPARISONS = R + "/tables/comparisons.csv"
SCORES = R + "/scores.parquet"
COMPARISONS = R + "/comparisons.csv"
MEASURES = R + "/measures.parquet"
CONFUSIONS = R + "/confusions.parquet"
MODEL = R + "/models/{name}"
PREDICTIONS = R + "/predictions/{name}.csv"
SUSPECTS = R + "/suspects/{name}.csv"
FIGURES = R + "/figures"
REPORT = R + "/report.html"
PROVENANCE = R + "/provenance.json"

TABLE = R + "/tables/{table}.{ending}"
ENDINGS = ["md", "tex", "csv"]
HAS_LINKS = any(collection.factors for collection in study.collections)
NUMBERS = [number for number in range(1, 8) if HAS_LINKS or number not in (1, 6)]
PAPER_TABLES = expand(TABLE, table=[f"table{number}" for number in NUMBERS], ending=ENDINGS)
SURVEY_TABLES = expand(TABLE, table=["methods", "measures", "class_measures", "confusions"], ending=ENDINGS)
REPLICATION_TABLES = expand(TABLE, table=["replication", "claims"] * study.replication, ending=ENDINGS)

# A job's folds share the cores that the other collections' jobs leave.
FOLD_THREADS = min(study.split.folds, -(-(workflow.resource_settings.cores or 64) // len(study.names)))


wildcard_constraints:
    name="|".join(map(re.escape, study.names)),
    source="|".join(map(re.escape, study.names)),
    formula="[^/]+",
    method="[^/]+",
    sha256="[0-9a-f]{64}",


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
