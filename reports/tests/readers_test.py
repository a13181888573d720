"""readers_test.py RAINBENCH [TEST...]: real output, as the programs of others read it."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jsonschema
import yaml
from browser import CHROMIUM, Browser

RAINBENCH = str(Path(sys.argv.pop(1)).resolve())
ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "reports/tests/results-v1.json"
COMPARE_PY = Path("/usr/share/benchmark/compare.py")
SMALL = ["--suite", "quick", "--size", "64x36", "--filter", "^lens/tuned/64x36/rgba16f/"]
HOSTILE = '=<b>"&|='


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def expect(self, status: int, *command: str | Path, **environment: str) -> str:
        done = subprocess.run(command, cwd=self.folder, env={**os.environ, "RAINBENCH": RAINBENCH, **environment},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def load(self, name: str | Path) -> Any:
        return json.loads((self.folder / name).read_text(), parse_constant=self.fail)

    def save(self, name: str, results: Any) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(json.dumps(results))

    def save_slower(self, source: str | Path, name: str, factor: float) -> None:
        results = self.load(source)
        for row in results["benchmarks"]:
            row.update(real_time=row["real_time"] * factor, samples=[time * factor for time in row["samples"]])
        self.save(name, results)

    def save_failing(self, name: str) -> None:
        results = self.load(STORED)
        results["context"]["device"]["name"] = HOSTILE
        results["benchmarks"][0].update(name=HOSTILE, status="Fail")
        results["conformance"][0].update(name=HOSTILE, status="Fail", message="\x1b\uffff" + HOSTILE, reproduce=HOSTILE)
        self.save(name, results)


def closed(schema: Any) -> Any:
    """The same schema, refusing every key that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    limits = {"additionalProperties": False} if "properties" in schema else {}
    return {**limits, **{key: closed(value) for key, value in schema.items()}}


class Formats(InFolder):
    def test_real_and_stored_results_match_the_schema(self) -> None:
        schema = self.load(ROOT / "docs/results.schema.json")
        jsonschema.Draft202012Validator.check_schema(schema)
        self.expect(0, RAINBENCH, "run", *SMALL, "--filter", "^wetness/.*wet-in.*-30-")
        results = self.load("rainbench-out/results.json")
        self.assertTrue(results["benchmarks"] and results["conformance"] and results["pictures"])
        jsonschema.validate(results, closed(schema))
        for stored in (STORED, *ROOT.glob("ci/results/*.json")):
            jsonschema.validate(self.load(stored), schema)
            self.expect(0, RAINBENCH, "compare", stored, stored)
        results["benchmarks"][0]["samples"] = []
        self.assertRaises(jsonschema.ValidationError, jsonschema.validate, results, schema)

    def test_version_1_opens_and_loses_nothing(self) -> None:
        self.expect(0, RAINBENCH, "compare", STORED, STORED)
        self.expect(0, RAINBENCH, "report", STORED)
        stored, rewritten = self.load(STORED), self.load("rainbench-report/results.json")
        for key in ("benchmarks", "unmeasured", "conformance"):
            for before, after in zip(stored[key], rewritten[key], strict=True):
                self.assertEqual(before, {name: after[name] for name in before})

    def test_compare_ends_with_its_verdict(self) -> None:
        self.save_slower(STORED, "slower.json", 10)
        self.assertIn("rows slower", self.expect(1, RAINBENCH, "compare", STORED, "slower.json", "--out", "."))
        with open(self.folder / "compare.csv", newline="") as file:
            self.assertEqual({row["verdict"] for row in csv.DictReader(file)}, {"slower"})
        self.expect(0, RAINBENCH, "compare", "slower.json", STORED)
        self.save("newer.json", {**self.load(STORED), "format_version": 2})
        self.assertRegex(self.expect(2, RAINBENCH, "compare", STORED, "newer.json"), "newer.json.*is newer")

    def test_report_replaces_no_results(self) -> None:
        self.save("out/results.json", self.load(STORED))
        before = (self.folder / "out/results.json").read_bytes()
        self.expect(2, RAINBENCH, "report", STORED, "--out", "out")
        self.expect(0, RAINBENCH, "report", "out/results.json", "--out", "out")
        self.expect(0, RAINBENCH, "report", "out", "--out", "out")
        self.assertTrue((self.folder / "out/report.html").exists())
        self.assertEqual((self.folder / "out/results.json").read_bytes(), before)

    def test_report_points_to_the_journal_of_a_killed_run(self) -> None:
        journal = self.folder / "killed/unfinished-run/journal.log"
        journal.parent.mkdir(parents=True)
        self.assertNotIn("journal", self.expect(2, RAINBENCH, "report", "killed"))
        journal.touch()
        for name in ("killed", "killed/results.json"):
            self.assertIn("killed/unfinished-run/journal.log", self.expect(2, RAINBENCH, "report", name))

    def test_every_text_file_in_utf_16_is_refused_alike(self) -> None:
        (self.folder / "wide").write_text("{}", encoding="utf-16")
        for words in (["report"], ["bench", "--config"], ["conform", "--expect"]):
            self.assertIn("'wide': it is not UTF-8 text", self.expect(2, RAINBENCH, *words, "wide"))

    def test_junit_suites_have_their_times(self) -> None:
        self.expect(0, RAINBENCH, "run", *SMALL)
        suites = ElementTree.parse(self.folder / "rainbench-out/junit.xml").getroot()
        for suite in (suites, *suites):
            seconds = sum(float(case.attrib["time"]) for case in suite.iter("testcase"))
            self.assertGreater(seconds, 0)
            self.assertAlmostEqual(float(suite.attrib["time"]), seconds, delta=0.02)

    def test_a_larger_speed_up_has_a_longer_bar_and_noise_a_likely_cause(self) -> None:
        results = self.load(STORED)
        model = results["benchmarks"][0]
        results["benchmarks"] = [
            {**model, "name": f"{name}/{variant}", "pass": name, "variant": variant, "real_time": time,
             "samples": [time], "time_low": time / 2, "time_high": time * 2}
            for name, variant, time in (("a", "plain", 8), ("a", "tuned", 4), ("b", "plain", 8), ("b", "tuned", 1))]
        self.save("pairs.json", results)
        self.assertIn("another program", self.expect(0, RAINBENCH, "report", "pairs.json", "--out", "out"))
        page = (self.folder / "out/report.html").read_text()
        self.assertEqual(re.findall(r'width="([\d.]+)%" height="100%"><title>(.): [\d.]+×', page), [("50.00", "a"), ("87.50", "b")])

    def test_names_stay_text_in_xml_and_csv(self) -> None:
        self.save_failing("failing.json")
        self.expect(1, RAINBENCH, "report", "failing.json", "--out", "out")
        failed = ElementTree.parse(self.folder / "out/junit.xml").findall(".//testcase[failure]")
        self.assertEqual([case.get("name") for case in failed], [HOSTILE] * 2)
        with open(self.folder / "out/benchmarks.csv", newline="") as file:
            row = next(csv.DictReader(file))
        self.assertEqual((row["device"], row["name"]), ("'" + HOSTILE,) * 2)


@unittest.skipUnless(COMPARE_PY.exists(), "libbenchmark-tools is not installed")
class GoogleBenchmark(InFolder):
    def test_its_compare_tool_reads_our_results(self) -> None:
        self.expect(0, RAINBENCH, "bench", *SMALL)
        self.save_slower("rainbench-out/results.json", "slower.json", 3)
        output = self.expect(0, sys.executable, COMPARE_PY, "--no-color", "benchmarks", "rainbench-out/results.json", "slower.json")
        self.assertRegex(output, r"lens/tuned/64x36/rgba16f/cold +\+2\.0000")

    def test_its_compare_tool_sets_no_wrong_kernel_against_a_right_one(self) -> None:
        self.save_slower(STORED, "wrong.json", 0.15)
        results = self.load("wrong.json")
        wrong, right = results["benchmarks"][:2]
        wrong.update(status="Fail", message="9 values out of bounds")
        self.save("wrong.json", results)
        self.expect(1, RAINBENCH, "report", "wrong.json", "--out", "out")
        row = self.load("out/results.json")["benchmarks"][0]
        self.assertEqual((row["error_occurred"], row["error_message"]), (True, wrong["message"]))
        output = self.expect(0, sys.executable, COMPARE_PY, "--no-color", "benchmarks", STORED, "out/results.json")
        self.assertIn(right["name"], output)
        self.assertNotIn(wrong["name"], output)


@unittest.skipUnless(CHROMIUM, "chromium is not on the PATH")
class Chromium(InFolder):
    def test_reports_open_offline_without_errors(self) -> None:
        self.expect(0, RAINBENCH, "run", *SMALL, "--out", "passing")
        self.save_failing("failing.json")
        self.expect(1, RAINBENCH, "report", "failing.json", "--out", "failing")
        self.expect(1, RAINBENCH, "report", "failing.json", STORED, STORED, "--out", "fleet")
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        backgrounds = set()
        for name, verdict in (("passing", "PASS"), ("failing", "FAIL"), ("fleet", "FAIL")):
            page = Path(shutil.copy(self.folder / name / "report.html", self.folder / f"{name}.html"))
            for width, scheme in ((1280, "light"), (360, "dark")):
                with self.subTest(name=name, width=width):
                    browser.open(page, width, scheme)
                    self.check_page(browser, page, verdict)
                    backgrounds.add(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        self.assertEqual(len(backgrounds), 2)

    def check_page(self, browser: Browser, page: Path, verdict: str) -> None:
        browser.evaluate("[...document.querySelectorAll('details')].map(part => part.open = true)")
        self.assertEqual(browser.evaluate("document.querySelector('.badge').textContent"), verdict)
        self.assertTrue(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
        self.assertEqual(browser.evaluate("document.querySelectorAll('b, script').length"), 0)
        if verdict == "PASS":
            self.assertGreater(browser.evaluate("document.images[0].naturalWidth"), 0)
        else:
            self.assertIn(HOSTILE, browser.evaluate("document.querySelector('header').innerText"))
            self.assertGreater(browser.evaluate("document.querySelectorAll('svg.chart').length"), 0)
        urls = [event["request"]["url"] for event in browser.events("Network.requestWillBeSent")]
        self.assertEqual([url for url in urls if not url.startswith("data:")], [page.as_uri()])
        self.assertEqual(browser.events("Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled"), [])


class Pipeline(InFolder):
    def judge(self, status: int, *words: str, update: str = "false") -> str:
        self.expect(status, ROOT / "ci/pipeline/judge", "results", "baselines", "verdict", *words, UPDATE_BASELINES=update)
        return (self.folder / "verdict/summary.md").read_text()

    def test_conformance_runs_on_lavapipe(self) -> None:
        self.expect(0, ROOT / "ci/pipeline/conform", "out", "--filter", "^probe/")
        self.assertEqual(self.load("out/results.json")["context"]["device"]["type"], "software")

    def test_shards_are_merged_and_gated(self) -> None:
        for shard in ("1/2", "2/2"):
            self.expect(0, ROOT / "ci/pipeline/shard", "results", "cpu", shard, *SMALL)
        self.assertIn("no baseline yet", self.judge(0, "cpu", update="true"))
        names = {row["name"] for row in self.load("baselines/cpu.json")["benchmarks"]}
        self.assertLessEqual(set(self.expect(0, RAINBENCH, "bench", "--list", *SMALL).split()), names)
        self.assertIn("compare PASS", self.judge(0, "cpu", "--", "--threshold", "1%"))
        self.assertIn("`absent` delivered no results", self.judge(1, "cpu", "absent"))

        self.save_slower("baselines/cpu.json", "baselines/cpu.json", 0.1)
        self.assertIn("rows slower", self.judge(1, "cpu"))
        self.assertIn("rows slower", self.judge(1, "cpu", update="true"))
        self.judge(0, "cpu")

        baseline = self.load("baselines/cpu.json")
        shard = self.load("results/cpu/2/results.json")
        shard["benchmarks"][0]["status"] = "Fail"
        self.save("results/cpu/2/results.json", shard)
        self.assertIn("the run on `cpu` failed", self.judge(1, "cpu", update="true"))
        shutil.rmtree(self.folder / "results/cpu/2")
        self.assertIn("not one whole run", self.judge(1, "cpu", update="true"))
        self.assertEqual(self.load("baselines/cpu.json"), baseline)

    def test_the_gitlab_template_runs_every_job_for_a_merge_request(self) -> None:
        template = yaml.safe_load((ROOT / "ci/pipeline/gitlab.yml").read_text())
        self.assertEqual(template["workflow"]["rules"][0], {"if": '$CI_PIPELINE_SOURCE == "merge_request_event"'})

    def test_the_gitlab_template_lists_its_runners_alike(self) -> None:
        template = yaml.safe_load((ROOT / "ci/pipeline/gitlab.yml").read_text())
        self.assertEqual(template["gpu"]["parallel"]["matrix"][0]["RUNNER"], template["variables"]["RUNNERS"].split())


if __name__ == "__main__":
    unittest.main()
