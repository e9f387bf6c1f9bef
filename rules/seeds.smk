# What a study with `seeds` adds.


rule link_reading:
    """The seeds share one reading. Links to it make each seed's folder a whole set of results."""
    input:
        files=[DOCUMENTS, VOCABULARY, READING],
    output:
        links=LINKS_TO_READING,
    wildcard_constraints:
        run=r"seed--?\d+/",
    params:
        script=script("link"),
    localrule: True
    log: run_log_of("link/{name}")
    conda: ENVIRONMENT
    resources: **needs(mb_per_mb=0)
    shell:
        r"""
        {params.script} \
            --files {input.files:q} \
            --links {output.links:q} \
            2> {log:q}
        """


rule gather_seeds:
    """The means over the seeds, of the methods that the target has."""
    input:
        unpack(summaries_of_target),
    output:
        tables=reported(SEED_TABLES, "Tables"),
    params:
        script=script("gather"),
        study=Json(study.outline("replication")),
    localrule: True  # a cluster's node does not know the target
    log: log_of("gather/seeds")
    conda: ENVIRONMENT
    resources: **needs()
    shell:
        r"""
        {params.script} \
            --study {params.study:q} \
            --scores {input.scores:q} \
            --comparisons {input.comparisons:q} \
            --tables {output.tables:q} \
            2> {log:q}
        """
