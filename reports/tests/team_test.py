"""team_test.py RAINBENCH: a team's repository of shaders, with the scripts and templates of ci/pipeline."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml

RAINBENCH = str(Path(sys.argv.pop(1)).resolve())
PIPELINE = Path(__file__).resolve().parents[2] / "ci/pipeline"
ROW = "--suite quick --size 64x64 --format rgba16f --cache hot --filter ^wet/.*hot".split()
# The slow commit does a thousand times the work, so that no load on the machine can hide it or feign it.
THRESHOLD = "700%"
SHADER = """#version 450
// Commit %d.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(result)))) return;
  vec4 colour = texelFetch(source, pixel, 0);
  float idle = colour.r;
  for (int i = 0; i < %d; ++i) idle = sin(idle + float(i));
  imageStore(result, pixel, idle > 2.0 ? vec4(0.0) : 0.5 * colour);
}
"""
MANIFEST = {"name": "wet", "images": {"dim": {"scale": 1}},
            "steps": [{"shader": "dim.comp", "bind": {"source": "input", "result": "dim"}},
                      {"shader": "wet.comp", "bind": {"source": "dim", "result": "output"}}]}
COMMITS, SLOW = 12, 7


class Team(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.scratch / "the game"
        (self.folder / "shaders").mkdir(parents=True)
        self.git("init", "--initial-branch=main")
        self.git("init", "--bare", "../origin")
        self.git("remote", "add", "origin", "../origin")
        (self.folder / "shaders/rain.json").write_text(json.dumps(MANIFEST))
        (self.folder / "shaders/dim.comp").write_text(SHADER % (0, 1))
        self.commits = []
        for number in range(COMMITS):
            (self.folder / "shaders/wet.comp").write_text(SHADER % (number, 1 if number < SLOW else 1000))
            self.git("add", "shaders")
            self.expect(0, "git", "-c", "user.name=A", "-c", "user.email=a@localhost", "commit", "-m", str(number),
                        GIT_COMMITTER_DATE=f"2025-03-{number + 1:02}T12:00:00+02:00")
            self.commits.append(self.git("rev-parse", "HEAD"))

    def expect(self, status: int, *command: str | Path, **environment: str) -> str:
        own = {"RAINBENCH": RAINBENCH, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", **environment}
        done = subprocess.run(command, cwd=self.folder, env={**os.environ, **own}, text=True, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def git(self, *words: str) -> str:
        return self.expect(0, "git", *words).strip()

    def job(self, status: int, service: str, name: str, **environment: str) -> str:
        """The template's own command, with its own variables but for where things are and how much is timed."""
        template = yaml.safe_load((PIPELINE / f"team/{service}.yml").read_text())
        script = template["jobs"][name]["steps"][1]["run"] if service == "github" else template[name]["script"][0]
        ours = {"RAINBENCH": RAINBENCH, "PIPELINE": str(PIPELINE), "FLAGS": " ".join(ROW), "THRESHOLD": THRESHOLD}
        variables = template["env" if service == "github" else "variables"]
        return self.expect(status, "bash", "-fec", script, **{**variables, **ours, **environment})

    def test_history_names_the_slower_commit(self) -> None:
        for commit in reversed(self.commits):  # the commits' dates order them, and not the runs'
            self.git("checkout", commit)
            self.expect(0, RAINBENCH, "bench", "--pass", "shaders/rain.json", *ROW, "--revision", "HEAD", "--out", f"runs/{commit}")
        context = json.loads((self.folder / f"runs/{self.commits[0]}/results.json").read_text())["context"]
        self.assertEqual((context["revision"], context["revision_date"]), (self.commits[0], "2025-03-01T10:00:00+00:00"))

        history = [RAINBENCH, "history", "runs", "--threshold", THRESHOLD, "--out", "trend"]
        self.assertRegex(self.expect(1, *history), "in the stage [^ ]*wet[^ ]* ")
        with open(self.folder / "trend/history.csv", newline="") as file:
            found = [(line["kind"], line["revision"]) for line in csv.DictReader(file) if float(line["ratio"]) > 8]
        self.assertEqual(found, [("step", self.commits[SLOW])])
        self.expect(0, *history, "--accept", self.commits[SLOW][:7])
        self.expect(1, *history, "--accept", f"main~{COMMITS - SLOW}")

        for name in ("cut.json", "empty.json"):
            (self.folder / "runs" / name).write_text("{" * (name == "cut.json"))
        self.assertRegex(self.expect(2, *history), "(?s)2 of 14 files.*cut.json.*empty.json")

    def test_a_revision_is_kept_as_given_unless_it_moves(self) -> None:
        self.git("tag", "v1")
        for name, known in (("v1", True), (self.commits[3][:9], True), ("--all=x", False)):
            said = self.expect(0, RAINBENCH, "conform", "--filter", "^probe/hash", f"--revision={name}")
            context = json.loads((self.folder / "rainbench-out/results.json").read_text())["context"]
            self.assertEqual((context["revision"], bool(context["revision_date"])), (name, known))
            self.assertEqual("git does not know" in said, not known)

    def test_bisect_names_the_slower_commit(self) -> None:
        flags = ["shaders/rain.json", "--", *ROW, "--threshold", THRESHOLD]
        self.git("bisect", "start", self.commits[-1], self.commits[0])
        said = self.git("bisect", "run", str(PIPELINE / "bisect"), self.commits[0], *flags)
        self.assertIn(f"{self.commits[SLOW]} is the first bad commit", said)
        self.assertRegex(said, "is slower in the stage [^ ]*wet")
        self.expect(255, PIPELINE / "bisect", "HEAD~5", *flags)
        (self.folder / "shaders/wet.comp").write_text("broken")
        self.expect(125, PIPELINE / "bisect", self.commits[0], *flags)

    def test_the_templates_gate_a_change_and_write_its_comment(self) -> None:
        comment = self.folder / "verdict/comment.md"
        self.git("checkout", self.commits[SLOW])
        self.job(1, "github", "gate")
        self.assertRegex(comment.read_text(), f"^## rainbench gate against {self.commits[SLOW - 1]}\n\nFAIL: 1 slower")
        self.git("checkout", self.commits[1])
        self.job(0, "gitlab", "gate", CI_MERGE_REQUEST_DIFF_BASE_SHA=self.commits[0])
        self.assertIn("PASS: 1 same", comment.read_text())
        shutil.copy(self.folder / "shaders/rain.json", self.folder / "shaders/new.json")
        self.job(2, "github", "gate", MANIFESTS="shaders/new.json")
        self.assertIn("FAIL: the base lacks 'shaders/new.json'", comment.read_text())
        self.assertIn("does not know", self.job(2, "gitlab", "gate", CI_MERGE_REQUEST_DIFF_BASE_SHA="0" * 40))

    def test_the_templates_keep_the_nights_in_a_branch(self) -> None:
        self.git("checkout", self.commits[SLOW - 1])
        self.job(0, "github", "nightly")
        self.git("checkout", self.commits[SLOW])
        self.assertIn("unsure", self.job(0, "gitlab", "nightly"))
        self.git("checkout", self.commits[SLOW + 1])
        self.job(0, "github", "nightly", ACCEPT=self.commits[SLOW])
        self.assertIn("4 runs", (self.folder / "night/history/summary.md").read_text())
        self.assertEqual(len(self.git("-C", "../origin", "ls-tree", "-r", "rainbench-history").splitlines()), 4)
        self.assertEqual(self.git("status", "--short"), "?? night/")
        self.git("push", "origin", "main")
        self.assertIn("a branch of its own", self.expect(2, PIPELINE / "nightly", "main", "night"))


if __name__ == "__main__":
    unittest.main()
