"""The examples in the README and in docs/ work.

Each page runs from top to bottom in a folder of its own, which holds penguins.csv and resources/.
`python` blocks are run, and so are the `tpc` lines of `sh` blocks. A block marked title="NAME" is
written to that file. Other commands install or measure, so only their scripts are looked for.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tpc_gui.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_command(line):
    program, *arguments = shlex.split(line.removeprefix("$ "), comments=True) or [""]
    if Path(program).name == "tpc":
        assert main(arguments) == 0, line
    for argument in (program, *arguments):
        if re.fullmatch(r"(benchmarks|packaging|tests|docs|\.ci)[./][\w./]+", argument):
            module = argument.replace(".", "/") + ".py"
            assert (ROOT / argument).exists() or (ROOT / module).exists(), line


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "resources", tmp_path / "resources")
    shutil.copy(ROOT / "resources/samples/penguins.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, title, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language in ("sh", "bash"):
            for line in code.replace("\\\n", " ").splitlines():
                run_command(line)


@each_page
def test_the_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
