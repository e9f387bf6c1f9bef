# The jobs' environment under `snakemake --sdm conda`.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - chardet==7.8.0
      - jinja2==3.1.6
      - llvmlite==0.50.0; sys_platform != "darwin" or platform_machine != "x86_64"
      - llvmlite==0.45.1; sys_platform == "darwin" and platform_machine == "x86_64"
      - matplotlib==3.11.2
      - numba==0.68.1; sys_platform != "darwin" or platform_machine != "x86_64"
      - numba==0.62.1; sys_platform == "darwin" and platform_machine == "x86_64"
      - numpy==2.4.6; sys_platform != "darwin" or platform_machine != "x86_64"
      - numpy==2.3.5; sys_platform == "darwin" and platform_machine == "x86_64"
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pystemmer==3.1.0
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - regex==2026.12.32
      - requests==2.34.2
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - stop-words==2025.11.4
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - urllib3==2.8.1
