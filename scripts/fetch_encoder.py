from pipelinelib.encoders.encoder import Encoder
from pipelinelib.encoders.stored import pack
from pipelinelib.workflow.script import Output, run


def main(name: str, encoder: Output) -> None:
    """Copy an encoder, from the hub or a folder, into the results."""
    pack(Encoder.named(name), encoder)


if __name__ == "__main__":
    run(main)
