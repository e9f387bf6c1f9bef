"""The code that a script depends on, found from its imports."""

import ast
import platform
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from pipelinelib.errors import InputError
from pipelinelib.workflow.fingerprints import digest, file_hash

PACKAGE = Path(__file__).resolve().parents[1]
# The libraries that can change a result.
LIBRARIES = (
    *("numpy", "scipy", "numba", "pandas", "pyarrow", "scikit-learn", "matplotlib", "jinja2"),
    *("PyStemmer", "stop-words", "regex", "chardet", "python-calamine"),
)


@cache
def versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"python": python} | {name: metadata.version(name) for name in LIBRARIES}


def statements(body: list[ast.AST]) -> Iterator[ast.AST]:
    for node in body:
        yield node
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from statements(getattr(node, field, []))


@cache
def scan(file: Path, package: str) -> tuple[str, list[str]]:
    """A file's hash, with the templates beside it that it names; and the modules it may import."""
    source, modules = file.read_bytes(), []
    for node in statements([ast.parse(source, file)]):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package.split(".")[: package.count(".") + 2 - node.level] if node.level else []
            module = ".".join([*above, *filter(None, [node.module])])
            modules += [f"{module}.{alias.name}" for alias in node.names]
    named = [p for p in data_files(file.parent) if f'"{p.name}"'.encode() in source]
    return digest([file_hash(path) for path in (file, *named)]), modules


@cache
def data_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file() and path.suffix != ".py")


@cache
def module_files(module: str, root: Path) -> list[tuple[Path, str]]:
    """The files that importing `module` runs, each with its package."""
    parts, found = module.split("."), []
    for length in range(1, len(parts) + 1):
        stem = root.joinpath(*parts[:length])
        found += [(stem / "__init__.py", ".".join(parts[:length]))]
        found += [(stem.with_name(stem.name + ".py"), ".".join(parts[: length - 1]))]
    return [(file, package) for file, package in found if file.is_file()]


def closure_hash(modules: list[str], roots: Mapping[str, Path]) -> str:
    """Follows imports of the top-level names in `roots`; the key "" stands for any name."""
    hashes, waiting = {}, list(modules)
    while waiting:
        module = waiting.pop()
        root = roots.get(module.partition(".")[0], roots.get(""))
        for file, package in module_files(module, root) if root and module else ():
            name = str(file.relative_to(root or ""))
            if name not in hashes:
                hashes[name], imported = scan(file, package)
                waiting += imported
    return digest(hashes)


@cache
def script_hash(script: Path) -> str:
    own, modules = scan(script, "")
    return digest([own, closure_hash(modules, {PACKAGE.name: PACKAGE.parent})])


def estimator_hash(import_path: str) -> str:
    """For the user's own estimator: its package, and what it imports from the working folder."""
    module = import_path.replace(":", ".")
    top = module.partition(".")[0]
    if top in (module, "sklearn"):  # built in, or covered by `versions`
        return ""
    spec = PathFinder.find_spec(top, [str(Path.cwd()), *sys.path])
    if spec is None:
        raise InputError(f"Setting baselines: there is no module {top!r} for {import_path!r}.")
    home = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))).parent
    installed = home.name in ("site-packages", "dist-packages")
    try:
        return closure_hash([module], {top: home, "": Path.cwd() if installed else home})
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from None
