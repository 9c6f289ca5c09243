"""Data flows one way: a part of the package imports only from those listed before it, and never in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import cnvcore

LAYERS = """
    version _core runtime embedding model delimited genome readers calling stats prepare events artefacts scoring
    significance methods targets settings annotation store result pipeline followup plots report gistic writers
    genetics simulation cli
""".split()  # noqa: SIM905
SHARED_WITH_GENETICS = (
    "version",
    "_core",
    "runtime",
    "model",
    "delimited",
    "genome",
    "plots.colours",
    "plots.style",
    "genetics",
)
PACKAGE = Path(cnvcore.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(PACKAGE.rglob("*.py"))
    if not path.relative_to(PACKAGE).parts[0].startswith("__")
}


def imports(path):
    """The package's own modules that a file imports anywhere, for type checkers too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith("cnvcore."):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}".removeprefix("cnvcore.")
                home = whole if whole in MODULES or node.module == "cnvcore" else whole.rpartition(".")[0]
                yield home.replace("__version__", "version")


GRAPH = {name: set(imports(path)) for name, path in MODULES.items()}


def layer(name):
    return LAYERS.index(name.partition(".")[0])


def test_no_stage_imports_a_later_one():
    assert [(own, name) for own, names in GRAPH.items() for name in names if layer(name) > layer(own)] == []


def test_there_is_no_import_circle():
    assert set(TopologicalSorter(GRAPH).static_order()) >= set(MODULES)


def test_genetics_stands_beside_the_scan():
    used = {name for own, names in GRAPH.items() if own.startswith("genetics") for name in names}
    assert [name for name in used if not name.startswith(SHARED_WITH_GENETICS)] == []


@pytest.mark.parametrize("name", cnvcore.__all__)
def test_every_public_name_exists_and_is_in_the_reference(name):
    assert getattr(cnvcore, name) is not None
    assert f"`{name}" in (Path(__file__).parent.parent / "docs/api.md").read_text()
