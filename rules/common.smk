# What the rules share, other than files.

from pipelinelib.corpus.source import Reading
from pipelinelib.credibility.names import FEATURE_TERMINALS
from pipelinelib.methods import CHAMPION, CREDENCE, ENCODER_LR, FEWEST_RANKED, SHARED, shared_form
from pipelinelib.report.published import PRINTED_CHAMPIONS
from pipelinelib.workflow.code import code_hash, dependencies
from pipelinelib.workflow.fingerprints import digest, fingerprint
from pipelinelib.workflow.recipes import SPECIAL, Json, Script, needs, plain_path

# Evolution takes longest, so it and what it needs go first, and the short jobs fill the gaps.
EARLY = 2
CONDA_FILES = tuple(sorted(ROOT.glob("envs/*"))) if hooks.uses_conda(workflow) else ()
SETTINGS_MADE = study.model_dump(exclude={"results", "mirror"}, exclude_defaults=True)
PLACES = [place for collection in study.collections for place in collection.locations.values()]
DOWNLOADS = {p.sha256: Json(p.model_dump(include={"url", "package", "sha256"}, exclude_none=True)) for p in PLACES if p.sha256}


def script(name, *loaded):
    return Script(ROOT / "scripts" / f"{name}.py", CONDA_FILES, loaded)


def terminals_of(wildcards):
    """Those that a job's formula, search or champion may use."""
    if formula := wildcards.get("formula"):
        return study.formula_terminals(formula)
    return settings_of(wildcards).leaves


def settings_of(wildcards):
    return study.all_searches[wildcards.search] if wildcards.get("search") else study.evolution


def searches_for(classifier):
    """Their names, as a wildcard's pattern."""
    return "|".join(re.escape(name) for name, one in study.all_searches.items() if one.classifier == classifier) or "(?!)"


def own_metrics_of(wildcards):
    return Json(study.own_metrics(terminals_of(wildcards)))


def script_with_own_metrics(name):
    return lambda wildcards: script(name, *(metric["function"] for metric in own_metrics_of(wildcards).values()))


def log_of(job):
    return under(f"logs/{job}.log")


def run_log_of(job):
    return under(f"{{run}}logs/{job}.log")


def seed_of(wildcards):
    return study.of_run(wildcards.run).seed


def outline_of(*more):
    return lambda wildcards: Json(study.of_run(wildcards.run).outline(*more))


def fold_threads(wildcards):
    """On one machine, a job's folds share the cores that the other collections and seeds leave."""
    cores = hooks.local_cores(workflow)
    side_by_side = len(study.names) * len(study.runs)
    return min(study.split.folds, -(-cores // side_by_side)) if cores else study.split.folds


def reported(files, category):
    return [report(file, category=category) for file in files]


def reading_settings(collection):
    return Json(collection.model_dump(include=set(Reading.model_fields), exclude_defaults=True))


def provenance_record(wildcards):
    scripts = {file.stem: dependencies(file) for file in sorted(ROOT.glob("scripts/*.py"))}
    inputs = {path: fingerprint(Path(path)) for collection in study.collections for path in collection.local_paths}
    return Json(
        configuration=study.of_run(wildcards.run).model_dump(exclude={"results", "mirror"}),
        inputs=inputs | {place.file_name: place.sha256 for place in PLACES if place.sha256},
        code={name: digest({n: code_hash(file) for n, file in files.items()}) for name, (files, _) in scripts.items()},
        versions={name: version for _, libraries in scripts.values() for name, version in libraries.items()},
    )
