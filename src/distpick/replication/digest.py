"""A fingerprint of the code behind a job. Snakemake reruns the job when it changes."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

import distpick

_SOURCE = Path(distpick.__file__).parent.parent

# These modules only present or steer, so an edit to one changes no number.
_NO_NUMBERS = {"distpick.plot", "distpick.progress"}
_RENDERER = "distpick.replication.pages"
_NUMERIC_PACKAGES = ("numpy", "pandas", "scipy")


def code_digest(*modules: str) -> str:
    """Of `modules`, all that they import from distpick or the working folder, and NumPy's kin."""
    reached: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in reached and name not in _NO_NUMBERS and (path := _find(name)):
            reached[name] = path
            waiting += [name.rpartition(".")[0], *_imports(name, path)]
    digest = hashlib.sha256(_versions().encode())
    for name, path in sorted(reached.items()):
        digest.update(name.encode() + path.read_bytes())
    if _RENDERER in reached:
        for template in sorted(reached[_RENDERER].parent.glob("*.jinja")):
            digest.update(template.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _versions() -> str:
    return " ".join(map(version, _NUMERIC_PACKAGES))


def _find(name: str) -> Path | None:
    if not name:
        return None
    root = _SOURCE if name.partition(".")[0] == "distpick" else Path()
    stem = root.joinpath(*name.split("."))
    return next((p for p in (stem / "__init__.py", stem.with_suffix(".py")) if p.is_file()), None)


def _imports(name: str, path: Path) -> list[str]:
    package = name.split(".")[: None if path.name == "__init__.py" else -1]
    return list(_imported_names(path.read_bytes(), tuple(package)))


@cache
def _imported_names(source: bytes, package: tuple[str, ...]) -> tuple[str, ...]:
    def names(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) - node.level + 1] if node.level else ()
            origin = ".".join(filter(None, [*parents, node.module]))
            yield from (f"{origin}.{alias.name}" for alias in node.names)
            yield origin

    return tuple(name for node in ast.walk(ast.parse(source)) for name in names(node))
