"""The command's options and exit status, and its four reports."""

import json
from xml.etree import ElementTree

import pytest
from support import streamkit, write

from streamkit.cli import certify_report
from streamkit.hadoop.certify.model import Certificate, Finding, NodeFacts, Round

SITE = r"""
    scenarios:
      - {name: site good, command: "true"}
      - name: site <b>bad</b>
        command: printf '<script>document.title=1</script>\033[2J\0' >&2; exit 1
        remedy: restart <i>Hive</i>
      - {name: site absent, command: "true", if_installed: no-such-tool}
"""


@pytest.fixture
def certify(tmp_path):
    write(tmp_path, {"site.yaml": SITE})
    return lambda *argv, **options: streamkit("certify", "site.yaml", *argv, cwd=tmp_path, **options)


def test_every_report_gives_each_outcome_and_keeps_text_as_text(certify, tmp_path, browser):
    done = certify("--only", "site*", "--json", "--junit", "out/j.xml", "--report", "out/r.html", ok=False)
    assert "fix: restart <i>Hive</i>" in done.stderr and r"\x1b[2J" in done.stderr
    assert done.stderr.endswith("Not certified: 1 passed, 1 failed, 1 skipped\n")

    report = json.loads(done.stdout)
    assert (report["version"], report["status"]) == (1, "failed")
    assert [found["status"] for found in report["scenarios"]] == ["passed", "failed", "skipped"]

    suite = ElementTree.parse(tmp_path / "out/j.xml").getroot()
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"], ["skipped"]]
    assert "fix: restart <i>Hive</i>" in suite.find("*/failure").text

    browser.goto((tmp_path / "out/r.html").as_uri())
    assert browser.locator("td:first-child").all_inner_texts() == ["site good", "site <b>bad</b>", "site absent"]
    assert "<script>document.title=1</script>" in browser.inner_text("pre")
    assert "Remedy: restart <i>Hive</i>" in browser.inner_text("table")
    assert browser.locator("script, i").count() == 0

    node, run = NodeFacts("n1", "x86_64", "8", "", "not found"), Round("stress", "noon", 2.0, 5000)
    full = Certificate("noon", {}, [Finding("stress", "passed", 2.0, "")], [node], [run], 216_000_000)
    certify_report.write_html(tmp_path / "full.html", full)
    browser.goto((tmp_path / "full.html").as_uri())
    text = browser.inner_text("body")
    assert "216,000,000 records a day" in text and "n1\tx86_64\t8\tnone\tnot found" in text and "5,000\t2.0 s" in text


@pytest.mark.parametrize(
    "argv, status, said",
    [
        pytest.param(
            ["--only", "site*", "--skip", "*bad*"], 0, "1 passed, 0 failed, 2 skipped", id="skips-are-allowed"
        ),
        pytest.param(["--only", "site absent"], 1, "Not certified: 0 passed", id="only-skips-certify-nothing"),
        pytest.param(["--skip", "hdfs"], 2, "no scenario matches 'hdfs'", id="a-name-that-matches-nothing"),
        pytest.param(["--list", "--records", "5"], 2, "does nothing without --stress", id="an-option-without-effect"),
        pytest.param(["--only", "site*", "--junit", "site.yaml"], 2, "would replace", id="a-report-over-an-input"),
    ],
)
def test_the_exit_status_follows_the_findings(certify, argv, status, said):
    done = certify(*argv, ok=None)
    assert done.returncode == status
    assert said in done.stdout.decode() + done.stderr


def test_without_a_client_one_scenario_fails_and_the_rest_say_why_they_were_skipped():
    done = streamkit("certify", "--hadoop", "/no/hadoop", "--stress", "1", "--json", ok=False)
    first, *rest = json.loads(done.stdout)["scenarios"]
    assert first["detail"] == "there is no program /no/hadoop" and "--hadoop" in first["remedy"]
    assert {(found["status"], found["detail"]) for found in rest} == {("skipped", "client failed")}
    assert rest[-1]["name"] == "stress"
