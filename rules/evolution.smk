# Credibility functions, from the evolution half alone.

compiling = step("compile")


rule compile:
    """Compile the evaluator while the collections are read, so that later jobs only load it."""
    input:
        flag=compiling.flag,
    output:
        receipt=compiling.receipt,
    priority: 2
    log:
        compiling.log,
    conda:
        ENVIRONMENT
    params:
        command=compiling.shell,
    resources:
        mem_mb=compiling.mem_mb,
        runtime=compiling.runtime,
    shell:
        compiling.command


evolving = evolution_step("{name}", lambda name: [name])


rule evolve:
    """Evolve a function on each fold, keep a champion, and tune the control."""
    input:
        unpack(lambda wildcards: evolution_files([wildcards.name])),
        flag=evolving.flag,
    output:
        function=FUNCTION,
        receipt=evolving.receipt,
    threads: FOLD_THREADS
    priority: 1
    log:
        evolving.log,
    conda:
        ENVIRONMENT
    params:
        command=evolving.shell,
    resources:
        mem_mb=evolving.mem_mb,
        runtime=evolving.runtime,
    shell:
        evolving.command


leaving_out = evolution_step("without {name}", others)


use rule evolve as evolve_on_others with:
    input:
        unpack(lambda wildcards: evolution_files(others(wildcards.name))),
        flag=leaving_out.flag,
    output:
        function=SHARED_WITHOUT,
        receipt=leaving_out.receipt,
    log:
        leaving_out.log,
    params:
        command=leaving_out.shell,


sharing = evolution_step("on all", lambda: study.names)


use rule evolve as evolve_on_all with:
    input:
        **evolution_files(study.names),
        flag=sharing.flag,
    output:
        function=SHARED_BY_ALL,
        receipt=sharing.receipt,
    log:
        sharing.log,
    params:
        command=sharing.shell,
