import subprocess
import sys
from pathlib import Path

from pipelinelib import simd

KERNEL = """
import numpy as np
from simd import LANES, at, compiled, vectorised

@vectorised
def combine(numbers) -> None:
    numbers.store(0, numbers.load() + 2.0)

@compiled
def kernel(numbers):
    combine((at(numbers, 0),))

numbers = np.full(LANES, 5, np.float32)
kernel(numbers)
print(numbers[0])
"""


def test_editing_the_vectors_compiles_a_kernel_again(tmp_path):
    source = Path(simd.__file__).read_text()
    (tmp_path / "kernel.py").write_text(KERNEL)
    printed = []
    for version in (source, source.replace('apply("fadd"', 'apply("fsub"')):
        (tmp_path / "simd.py").write_text(version)
        printed.append(subprocess.check_output([sys.executable, "-B", "kernel.py"], cwd=tmp_path))
    assert printed == [b"7.0\n", b"3.0\n"]
