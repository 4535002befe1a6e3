import ast
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src/beat_trailer"
LAYERS = ["messages", "store", "aligner", "tools", "agents", "graph", "api"]


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    files = [path for path in PACKAGE.rglob("*.*") if path.suffix != ".pyc"]
    assert {path.relative_to(PACKAGE.parent).as_posix() for path in files} <= packed


def test_imports_point_one_way_and_the_tools_need_no_langchain():
    wrong = []
    for rank, layer in enumerate(LAYERS):
        banned = tuple(
            f"beat_trailer.{name}" for name in [*LAYERS[rank + 1 :], "cli", "web", "mcp", "evals"]
        )
        banned += ("langchain", "langgraph") * (rank <= LAYERS.index("tools"))
        for path in (PACKAGE / layer).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
            wrong += [(path.name, module) for module in modules if module.startswith(banned)]
    assert wrong == []


def imports_of(path):
    """Every module that the file names in an import, at any depth."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_the_models_know_nothing_of_the_stages_that_use_them():
    stages = tuple(f"beat_trailer.tools.{name}" for name in ("analysis", "editing", "delivery"))
    paths = (PACKAGE / "tools/models").rglob("*.py")
    assert [
        (p.name, name) for p in paths for name in imports_of(p) if name.startswith(stages)
    ] == []


def test_only_the_models_and_what_trains_or_times_them_import_a_runtime():
    runtimes = {"torch", "torchvision", "onnxruntime", "transformers", "diffusers", "silero_vad"}
    allowed = ("tools/models/", "aligner/", "training/", "evals/bench/")
    users = [
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if runtimes & {name.partition(".")[0] for name in imports_of(path)}
    ]
    assert "tools/models/silero.py" in users
    assert [name for name in users if not name.startswith(allowed)] == []
