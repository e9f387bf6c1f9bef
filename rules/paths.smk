# Where every result lives, in the order that data flows. docs/results.md describes the files.

import os
import re

if SPECIAL.search(study.results):
    os.makedirs(study.results, exist_ok=True)
under = partial(os.path.join, plain_path(study.results))
# Doubled, since Snakemake takes braces in this path for wildcards.
ENVIRONMENT = re.sub("[{}]", r"\g<0>\g<0>", str(ROOT / "envs/environment.yaml"))
filled = partial(expand, allow_missing=True)

# What depends on the seed starts with {run}: the folder "seed-N/", or nothing for a lone seed.
DOWNLOAD = under("downloads/{sha256}/{file}")
DOCUMENTS = under("collections/{name}/documents.parquet")
VOCABULARY = under("collections/{name}/vocabulary.parquet")
READING = under("collections/{name}/reading.json")
LINKS_TO_READING = [under("{run}collections/{name}", Path(file).name) for file in (DOCUMENTS, VOCABULARY, READING)]
CORRECTED_DOCUMENTS = under("collections/{name}/corrected.parquet")
CORRECTED_READING = under("collections/{name}/corrected.json")
ENCODER = under("encoders/{encoder}.zip")
VECTORS = under("collections/{name}/vectors.parquet")
TEST_DOCUMENTS = under("collections/{name}/test/documents.parquet")
TEST_VOCABULARY = under("collections/{name}/test/vocabulary.parquet")
TEST_READING = under("collections/{name}/test/reading.json")
TEST_VECTORS = under("collections/{name}/test/vectors.parquet")
WITH_TEST = under("collections/{name}/with_test.parquet")
TEST_ACCOUNT = under("collections/{name}/with_test.json")
SPLITS = under("{run}collections/{name}/splits.parquet")
SET_ASIDE = under("{run}collections/{name}/set_aside.csv")
ACCOUNT = under("{run}collections/{name}/account.txt")
METRICS = {
    half: [under("{run}metrics/{name}/%s_%s.parquet" % (half, part)) for part in ("terms", "profiles", "cells")]
    for half in ("evolution", "validation")
}
FEATURES = {half: under("{run}metrics/{name}/%s_features.parquet" % half) for half in METRICS}
FACTORS = under("{run}factors/{name}.parquet")
KERNELS = under(".receipts/compiled")
FUNCTION = under("{run}functions/{name}.json")
SEARCHED = under("{run}functions/searches/{search}/{name}.json")
LINK_VALUES = under("{run}metrics/{name}/{half}_links.parquet")
SVM_WITHOUT = under("{run}functions/shared/{search}/without.{name}.json")
SVM_BY_ALL = under("{run}functions/shared/{search}/all.json")
SHARED_SVMS = filled(SVM_BY_ALL, search=study.searches_on(study.names[0], "svm") * study.transfer)
SHARED_WITHOUT = under("{run}functions/shared/without.{name}.json")
SHARED_BY_ALL = under("{run}functions/shared/all.json")
SHARED_FUNCTIONS = [*filled(SHARED_WITHOUT, name=study.names), SHARED_BY_ALL] * study.transfer
OF_CHAMPION = under("{run}folds/{name}/champion.{source}.parquet")
OF_SHARED = under("{run}folds/{name}/shared.parquet")
OF_FORMULA = under("{run}folds/{name}/formula.{formula}.parquet")
OF_TERMINAL = under("{run}folds/{name}/terminal.{formula}.parquet")
OF_SEARCH = under("{run}folds/{name}/search.{search}.parquet")
OF_SHARED_SVM = under("{run}folds/{name}/shared.{search}.parquet")
OF_CLASSIFIER = under("{run}folds/{name}/classifier.{method}.parquet")
OF_BASELINE = under("{run}folds/{name}/baseline.{method}.parquet")
SET_SPLITS = under("{run}collections/{name}/multi_label_splits.parquet")
OF_SET_CLASSIFIER = under("{run}folds/{name}/multi_label.{method}.parquet")
SET_SCORES = under("{run}multi_label/scores.parquet")
SET_COMPARISONS = under("{run}multi_label/comparisons.csv")
SET_MEASURES = under("{run}multi_label/measures.parquet")
TABLE_SCORES = under("{run}tables/scores.parquet")
TABLE_COMPARISONS = under("{run}tables/comparisons.csv")
SCORES = under("{run}scores.parquet")
COMPARISONS = under("{run}comparisons.csv")
MEASURES = under("{run}measures.parquet")
CONFUSIONS = under("{run}confusions.parquet")
MODEL = under("models/{name}")
PREDICTIONS = under("predictions/{name}.csv")
SUSPECTS = under("suspects/{name}.csv")
REPORT = under("report.html")
PROVENANCE = under("{run}provenance.json")

TABLE = under("{run}tables/{table}.{ending}")
FIGURE = under("figures/{table}.{ending}")
ENDINGS = ["md", "tex", "csv"]
HAS_LINKS = any(collection.factors for collection in study.collections)
HAS_RANKS = len(study.names) >= FEWEST_RANKED
NUMBERS = [number for number in range(1, 8) if HAS_LINKS or number not in (1, 6)]
PAPER_TABLES = filled(TABLE, table=[*(f"table{number}" for number in NUMBERS), *["ranks"] * HAS_RANKS], ending=ENDINGS)
SURVEY_TABLES = filled(TABLE, table=["methods", "measures", "class_measures", "confusions", *["method_ranks"] * HAS_RANKS], ending=ENDINGS)
FIXED = [collection.name for collection in study.collections if collection.test]
MULTI_LABEL = [collection.name for collection in study.collections if collection.multi_label]
SET_SUMMARIES = [SET_COMPARISONS, SET_MEASURES] * bool(MULTI_LABEL)
SET_TABLES = filled(TABLE, table=["multi_label", "multi_label_measures", "multi_label_class_measures"] * bool(MULTI_LABEL), ending=ENDINGS)
REPLICATION_TABLES = filled(TABLE, table=["replication", "claims"] * study.replication, ending=ENDINGS)
GATHERED = under("seeds/{table}.{ending}")
SEED_TABLES = filled(GATHERED, table=["means", *["replication", "claims"] * study.replication] * bool(study.seeds), ending=ENDINGS)
LINKED = [name for name in study.names if study.searches_on(name, "links")]
HAS_CONTROLS = any(study.searches_on(name, "svm", "links") for name in study.names)
CONTROL_TABLES = filled(TABLE, table=[*["controls", "formulas"] * HAS_CONTROLS, *["factor_errors"] * bool(LINKED)], ending=ENDINGS)
EXPERIMENTS = [*["searches"] * bool(study.searches or study.terminals), *["compared"] * bool(study.statistics.compare)]
EXPERIMENT_TABLES = expand(GATHERED if study.seeds else TABLE, run="", table=EXPERIMENTS, ending=ENDINGS)
EXPERIMENT_FIGURES = expand(GATHERED if study.seeds else FIGURE, table=["searches"] * bool(study.searches), ending=["svg", "pdf"])

DRAWINGS = expand("{name}.{kind}", name=study.names, kind=["classes", "fitness", "champion", "confusion"])
FIGURES = expand(FIGURE, table=[*DRAWINGS, "leads", "terminal_usage", *["cross_application"] * (len(study.names) > 1)], ending=["svg", "pdf"])


wildcard_constraints:
    run=r"(?:seed--?\d+/)?",
    name="|".join(map(re.escape, study.names)),
    source="|".join(map(re.escape, study.names)),
    half="evolution|validation",
    formula="[^/]+",
    method="[^/]+",
    search="[^/]+",
    sha256="[0-9a-f]{64}",
