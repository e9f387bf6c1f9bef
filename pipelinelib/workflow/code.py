"""The code and the libraries that a script depends on, found from its imports."""

import ast
import platform
import re
import sys
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import pipelinelib
from pipelinelib.errors import InputError
from pipelinelib.workflow.fingerprints import digest, fingerprint

HOME = Path(pipelinelib.__file__).resolve().parents[1]
# For each import that can change a result, the distributions behind it.
LIBRARIES = {
    **{
        name: [name]
        for name in ("numpy", "scipy", "numba", "pyarrow", "regex", "chardet", "jinja2")
    },
    "pandas": ["pandas", "numpy", "pyarrow"],
    "sklearn": ["scikit-learn", "numpy", "scipy"],
    "matplotlib": ["matplotlib"],
    "onnxruntime": ["onnxruntime"],
    "tokenizers": ["tokenizers"],
    "Stemmer": ["PyStemmer"],
    "stop_words": ["stop-words"],
    "python_calamine": ["python-calamine"],
}
FILE_NAME = re.compile(r"\w+\.(?!py$)[a-z]+")


@cache
def version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "not installed"


def outline(file: Path) -> dict[str, Any]:
    """A hash of the code without comments and docstrings, its imports, and the files it names."""
    try:
        tree = ast.parse(file.read_bytes(), file)
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from None
    imports = []
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = "." * node.level + (f"{node.module}." if node.module else "")
            imports += [start + alias.name for alias in node.names]
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")
        elif isinstance(node, ast.Constant) and FILE_NAME.fullmatch(str(node.value)):
            names.append(str(node.value))
    return {"hash": digest(ast.dump(tree)), "imports": imports, "names": names}


@cache
def module_files(module: str, root: Path) -> list[Path]:
    """The files that importing `module`, or a name in it, runs."""
    parts = module.split(".")
    stems = [root.joinpath(*parts[:length]) for length in range(1, len(parts) + 1)]
    files = [file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py"))]
    return [file for file in files if file.is_file()]


@cache
def named_in(file: Path, root: Path) -> tuple[list[str], dict[str, Path]]:
    """The modules that a file imports, and the files beside it that it names."""
    name = file.relative_to(root)
    found = fingerprint(file, outline)
    modules = [resolve_name(module, ".".join(name.parent.parts)) for module in found["imports"]]
    beside = [name.with_name(other) for other in found["names"]]
    return modules, {str(other): root / other for other in beside if (root / other).is_file()}


@cache
def dependencies(
    script: Path, loaded: tuple[str, ...] = ()
) -> tuple[dict[str, Path], dict[str, str]]:
    """The files that a script runs or reads, by name; and its libraries' versions.

    `loaded` has the import paths of the user's estimators and metrics that it loads.
    """
    roots = {"pipelinelib": [HOME]}
    for import_path in loaded:
        for top, home in own_roots(import_path).items():
            roots.setdefault(top, []).append(home)
    files = {}
    followed: set[Path] = set()
    libraries: set[str] = set()
    waiting = [(script, script.parents[1])]

    def follow(module: str) -> None:
        top, _, inner = module.partition(".")
        libraries.update(LIBRARIES.get(top, ()))
        if top == "pipelinelib" and inner in pipelinelib.HOMES:
            module = f"{top}.{pipelinelib.HOMES[inner]}"
        for root in roots.get(top, roots.get("", ())):
            waiting.extend((file, root) for file in module_files(module, root))

    for import_path in ("pipelinelib", *loaded):
        follow(import_path.replace(":", "."))
    while waiting:
        file, root = waiting.pop()
        if file not in followed:
            followed.add(file)
            files[str(file.relative_to(root))] = file
            modules, beside = named_in(file, root)
            for module in modules:
                follow(module)
            files |= beside
    python = ".".join(platform.python_version_tuple()[:2])
    return files, {"python": python} | {name: version(name) for name in sorted(libraries)}


def code_hash(file: Path) -> str | None:
    return fingerprint(file, outline)["hash"] if file.suffix == ".py" else fingerprint(file)


def own_roots(import_path: str, setting: str = "") -> dict[str, Path]:
    """Where its package lies; and under "", where its other imports are followed."""
    top = import_path.replace(":", ".").partition(".")[0]
    if top in (import_path, "sklearn", "pipelinelib"):
        return {}
    spec = PathFinder.find_spec(top, [str(Path.cwd()), *sys.path])
    if spec is None:
        raise InputError(f"Setting {setting}: there is no module {top!r} for {import_path!r}.")
    home = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))).parent
    is_installed = home.name in ("site-packages", "dist-packages")
    return {top: home, "": Path.cwd() if is_installed else home}
