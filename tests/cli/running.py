from pipelinelib.cli.main import main


def credence(*arguments):
    main(list(map(str, arguments)))
