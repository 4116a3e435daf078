import json
import os
import re
import shutil
import subprocess
from html import unescape
from html.parser import HTMLParser

import pytest
from report.samples import hostile, note, report_of, step

from gaussderive.read.document import Source
from gaussderive.report import html
from gaussderive.results import Report, Verdict

# The page allows no script, so a second page holds it in a frame and looks at it from outside.
PROBE = """<iframe src="page.html" width="800" height="600"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document;
  const seen = (selector) => [...page.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const count = () => ({blocks: seen(".block").length, findings: seen(".finding").length});
  const [upper, lower] = [...page.querySelectorAll(".block > p mtr")].map((e) => e.getBoundingClientRect());
  const facts = {
    marks: seen(".sign > mtext").map((e) => e.textContent).join(""),
    stacked: upper.bottom <= lower.top + 1,
    fits: page.documentElement.scrollWidth <= 800,
    fetched: frames[0].performance.getEntriesByType("resource").length,
    all: count(),
  };
  page.querySelector("label").click();
  document.querySelector("pre").textContent = JSON.stringify({...facts, filtered: count()});
};
</script>"""


def marks(page):
    return re.findall(r'<mover class="sign (\w+)"', page)


def test_the_page_in_a_browser(tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        pytest.skip("Chromium is not installed")
    (tmp_path / "page.html").write_text(html.render(note()), "utf-8")
    (tmp_path / "probe.html").write_text(PROBE, "utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    )
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [browser, *flags.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}"]
    done = subprocess.run(
        [*command, (tmp_path / "probe.html").as_uri()], capture_output=True, encoding="utf-8"
    )

    assert json.loads(unescape(re.search("<pre>(.*?)</pre>", done.stdout)[1])) == {
        "marks": "✓✓▪✗✗?⊘",
        "stacked": True,
        "fits": True,
        "fetched": 0,
        "all": {"blocks": 4, "findings": 2},
        "filtered": {"blocks": 2, "findings": 2},
    }


def test_the_summary_comes_first_and_links_to_each_finding():
    page = html.render(note())

    assert page.index("2 wrong") < page.index("Partitions")
    assert re.findall(r'href="#(.*?)"', page) == re.findall(r'<aside [^>]*id="(.*?)"', page) != []
    assert r"<ins>\Sigma_{bb}-\Sigma_{ba}</ins>" in page


def test_text_from_the_document_stays_text():
    words = '"><img src=x onerror=f()><script>g()</script> $\\text{<img>} \\href{javascript:f()}{<b>} \\<i$'
    seen = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: seen.extend([tag, *dict(attributes)])
    page = html.render(hostile(words))
    parser.feed(page)

    assert "&lt;img src=x" in page
    assert not {"img", "script", "b", "i", "src", "onerror"} & {*seen}


def test_a_notebook_is_shown_cell_by_cell():
    assert marks(html.render(note("n.ipynb", cell=2))) == marks(html.render(note()))


def test_only_signs_that_are_steps_are_marked():
    source = Source("a.md", r"$\sum_{i=1}^n a = b$")
    page = html.render(report_of(source, step(source, "a", "b", Verdict.TESTED)))

    assert marks(page) == ["tested"]
    assert page.index('class="sign tested"') > page.index("</munderover>")


def test_a_chapter_is_shown_once_within_its_root_and_with_its_macros(tmp_path):
    root = Source(
        str(tmp_path / "main.tex"),
        r"\documentclass{book}\def\g{\Gamma}\begin{document}\input{one}\end{document}",
    )
    chapter = Source(str(tmp_path / "one.tex"), r"Remarkably, $\g = b$.")
    for source in (root, chapter):
        (tmp_path / source.path).write_text(source.text)
    files = report_of(chapter, step(chapter, r"\g", "b", Verdict.GIVEN)).files + report_of(root).files
    page = html.render(Report(files))

    assert page.count("Remarkably") == 1
    assert marks(page) == ["given"]
    assert ">Γ<" in page
