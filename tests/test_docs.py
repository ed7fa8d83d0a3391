"""Runs the manual's examples.

In a `console` block, each `$ command` must succeed and print the lines below it; `...` stands for anything. A block
after `<!-- file: PATH -->` is written to that path first. Each page starts in a folder with a copy of jobs/.
"""

import re
import shutil

import pytest
from support import JOBS, ROOT, run, write

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```", re.S | re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda p: p.name)
def test_the_examples_do_what_the_page_says(page, tmp_path):
    shutil.copytree(JOBS, tmp_path / "jobs", ignore=shutil.ignore_patterns("out"))
    for name, language, text in BLOCK.findall(page.read_text()):
        if name:
            write(tmp_path, {name: text.encode()})
        elif language == "console":
            for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                printed = run("bash", "-c", f"exec 2>&1; {command}", cwd=tmp_path).stdout.decode()
                for line in filter(None, map(str.strip, shown.splitlines())):
                    pattern = ".*".join(r"\s+".join(map(re.escape, part.split())) for part in line.split("..."))
                    assert re.search(pattern, printed), f"$ {command}\n{printed}\nlacks: {line}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
