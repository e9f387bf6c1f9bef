# Raw files to Parquet documents and splits.

from pipelinelib.corpus.source import Reading

DOWNLOADS = {
    place.sha256: place
    for collection in study.collections
    for place in collection.locations.values()
    if place.sha256
}


downloading = step(
    "download",
    "{sha256}.{file}",
    hints={
        "mirror": study.mirror,
        "places": {key: place.model_dump(include={"url", "package", "sha256"}) for key, place in DOWNLOADS.items()},
    },
)


rule download:
    """Fetch a file and check its hash. It has no flag: the hash in its path says what it is."""
    localrule: True
    output:
        file=DOWNLOAD,
        receipt=downloading.receipt,
    log:
        downloading.log,
    conda:
        ENVIRONMENT
    params:
        command=downloading.shell,
    resources:
        mem_mb=downloading.mem_mb,
        runtime=downloading.runtime,
    shell:
        downloading.command


reading = step(
    "read",
    "{name}",
    lambda name: {
        "reading": study.collection(name).model_dump(include=set(Reading.model_fields)),
        "paths": local_paths(name),
        **study.collection(name).model_dump(include={"generate"}),
        "files": {role: place.sha256 for role, place in study.collection(name).locations.items()},
    },
    raw=lambda name: [*local_paths(name).values(), *filter(None, [study.collection(name).stop_file])],
    memory=(1000, 40),
    minutes=(10, 0.1),
)


rule read:
    """Read a collection and count its terms."""
    input:
        unpack(downloaded),
        flag=reading.flag,
    output:
        documents=DOCUMENTS,
        vocabulary=VOCABULARY,
        reading=READING,
        receipt=reading.receipt,
    log:
        reading.log,
    conda:
        ENVIRONMENT
    params:
        command=reading.shell,
    resources:
        mem_mb=reading.mem_mb,
        runtime=reading.runtime,
    shell:
        reading.command


splitting = step("split", "{name}", lambda name: study.pick("seed", "split"))


rule split:
    """Set aside what would distort the study, and deal the rest into halves and folds."""
    input:
        documents=DOCUMENTS,
        reading=READING,
        flag=splitting.flag,
    output:
        splits=SPLITS,
        set_aside=SET_ASIDE,
        account=ACCOUNT,
        receipt=splitting.receipt,
    log:
        splitting.log,
    conda:
        ENVIRONMENT
    params:
        command=splitting.shell,
    resources:
        mem_mb=splitting.mem_mb,
        runtime=splitting.runtime,
    shell:
        splitting.command
