# The slices of the settings that several rules share, or that take more than a line.

from pipelinelib.workflow.code import script_hash


def local_paths(name):
    return {role: place.path for role, place in study.collection(name).locations.items() if place.path}


def evolution_step(key, sources):
    """`sources` gives the collections that one job evolves on."""
    return step(
        "evolve",
        key,
        lambda **wildcards: {"sources": sources(**wildcards), **study.pick("seed", "classifier", "evolution")},
        memory=(400, 2),
        minutes=(10, study.evolution.population * study.evolution.generations / 50_000),
    )


def application_step(key, settings=lambda **wildcards: {}):
    return step(
        "apply",
        key,
        lambda name, **rest: {
            "factors": study.collection(name).factors,
            **study.pick("classifier"),
            **settings(**rest),
        },
        memory=(700, 2),
    )


def classifier_settings(name, method):
    return {"factors": study.collection(name).factors, **study.pick("seed")}


def listed(predictions):
    """The list of inputs is a setting too: a shorter list changes no remaining file."""
    return {"files": {name: [Path(file).name for file in predictions(name)] for name in study.names}}


def comparison_settings():
    return {"names": study.names, **study.pick("statistics")}


def report_settings():
    config = study.model_dump(exclude={"results", "mirror"}, exclude_defaults=True)
    return study.outline() | study.pick("measures", "replication") | {"config": config}


def provenance_settings():
    return {
        "configuration": study.model_dump(exclude={"results", "mirror"}),
        "inputs": session.raw_hashes | {place.file_name: key for key, place in DOWNLOADS.items()},
        "code": {script.stem: script_hash(script) for script in sorted(ROOT.glob("scripts/*.py"))},
    }
