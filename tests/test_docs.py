"""The manual against the product: its commands, snippets, names and links. Nothing is rendered."""

import ast
import inspect
import pkgutil
import re
import shlex
import tomllib
from pathlib import Path
from typing import get_args

import pytest
from pydantic import TypeAdapter
from typer.main import get_command

from beat_trailer import api
from beat_trailer.cli import COMMANDS, application
from beat_trailer.messages.operations import AnyOperation, Operation
from beat_trailer.settings import Settings
from beat_trailer.store.cut_file import read_cut

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "src/beat_trailer"
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
CLI = get_command(application()).commands


def blocks(language):
    found = [
        code for text in PAGES.values() for each, code in FENCE.findall(text) if each == language
    ]
    assert found
    return found


def spans(pattern):
    """The matches that fill a pair of backticks, in any page."""
    prose = (FENCE.sub("", text) for text in PAGES.values())
    quoted = {" ".join(span.split()) for text in prose for span in re.findall("`([^`]+)`", text)}
    found = sorted(span for span in quoted if re.fullmatch(pattern, span))
    assert found
    return found


def command_lines():
    lines = (line for code in blocks("sh") for line in code.replace("\\\n", " ").splitlines())
    return [line for line in lines if line.startswith("beat ")]


def options_of(command):
    names = (name for each in command.params for name in [*each.opts, *each.secondary_opts])
    return {"--help", *names}


@pytest.mark.parametrize("line", command_lines())
def test_a_command_line_parses(line):
    _, name, *arguments = shlex.split(line, comments=True)
    assert CLI[name].make_context(name, arguments).args == []


def test_commands_and_options_in_the_prose_exist():
    any_command = set().union(*map(options_of, CLI.values()))
    of_other_programs = {"--mmproj", "--ctx-size", "-c"}
    wrong = []
    for span in spans(r"(beat |--?[a-z]).*"):
        words = span.split()
        known = options_of(CLI[words[1]]) if words[0] == "beat" else any_command | of_other_programs
        wrong += [span for word in words if re.match(r"--?[a-z]", word) and word not in known]
    assert wrong == []


def test_every_command_is_in_the_manual():
    assert {line.split()[1] for line in [*command_lines(), *spans("beat .+")]} == set(COMMANDS)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda _: "snippet")
def test_a_python_snippet_calls_what_exists_with_arguments_that_it_takes(code):
    tree, names = ast.parse(code), {}
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    exec(compile(ast.Module(imports, []), "snippet", "exec"), names)
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    ours = [call for call in calls if ast.unparse(call.func).split(".")[0] in names]
    assert ours
    for call in ours:
        signature = inspect.signature(eval(ast.unparse(call.func), names))
        signature.bind(*call.args, **{keyword.arg: keyword.value for keyword in call.keywords})
    for node in ast.walk(tree):
        if isinstance(node, ast.Dict) and "'op':" in ast.unparse(node):
            TypeAdapter(Operation).validate_python(ast.literal_eval(node))


def test_the_reference_gives_each_operation_with_its_fields():
    def signature(kind):
        fields = {name: each for name, each in kind.model_fields.items() if name != "op"}
        listed = (name + "?" * (not each.is_required()) for name, each in fields.items())
        return f"{kind.__name__}({', '.join(listed)})"

    given = re.findall(r"`([A-Z]\w+\(.*?\))`", PAGES[ROOT / "docs/python.md"])
    assert sorted(given) == sorted(map(signature, get_args(AnyOperation)))


def test_the_listed_verbs_exist():
    listed = PAGES[ROOT / "docs/python.md"].partition("`api` also has")[2].partition(".")[0]
    verbs = set(re.findall(r"`(\w+)`", listed))
    assert verbs and verbs <= set(api.__all__)


def test_the_example_cut_file_and_settings_are_valid(tmp_path):
    example = dict(FENCE.findall(PAGES[ROOT / "docs/cut-file.md"]))["json"]
    (tmp_path / "cut.json").write_text(example, encoding="utf-8")
    assert read_cut(tmp_path / "cut.json").title
    assert all(Settings(**tomllib.loads(code)).model for code in blocks("toml"))


def test_the_modules_and_source_files_that_are_named_exist():
    for name in re.findall(r"\bbeat_trailer(?:\.\w+)+", "".join(PAGES.values())):
        pkgutil.resolve_name(name)
    folders = "|".join(["tests", *(path.name for path in PACKAGE.iterdir() if path.is_dir())])
    paths = [span.split()[-1] for span in spans(rf"(pytest )?({folders})/[\w/.]*")]
    assert [
        path for path in paths if not ((PACKAGE / path).exists() or (ROOT / path).exists())
    ] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", FENCE.sub("", PAGES[page]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_resolve_and_reach_every_page():
    changelog = ROOT / "CHANGELOG.md"
    broken, reached = [], {ROOT / "README.md"}
    for page, text in (PAGES | {changelog: changelog.read_text(encoding="utf-8")}).items():
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            reached.add(target)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
    assert set(PAGES) <= reached


def test_the_pages_that_the_code_cites_exist():
    files = [*PACKAGE.rglob("*.py"), *(ROOT / "tests").rglob("*.py")]
    texts = (path.read_text(encoding="utf-8") for path in files)
    cited = {ROOT / name for text in texts for name in re.findall(r"docs/[\w-]+\.md", text)}
    assert cited <= set(PAGES)
