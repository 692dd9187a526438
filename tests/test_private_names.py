"""Ruff finds `module._name`, but not a private name that is imported within one package."""

import ast
from pathlib import Path

REPO = Path(__file__).parents[1]
FOLDERS = (
    "messages",
    "scorer",
    "models",
    "vision",
    "firmware",
    "training",
    "hardware",
    "benchmarks",
    "soak",
    "tests",
)


def test_no_module_imports_the_private_name_of_another():
    found = [
        f"{path.relative_to(REPO)}: {each.name}"
        for folder in FOLDERS
        for path in (REPO / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom)
        for each in node.names
        if each.name.startswith("_")
    ]
    assert found == []
