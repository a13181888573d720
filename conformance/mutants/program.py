"""Runs rainbench's cases and its soak on a folder of shaders."""

import contextlib
import json
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from faults import MutantError

Result = dict[str, Any]  # a case, as results.json holds it


class Refused(MutantError):
    """The program would not take the shaders."""


class Crashed(MutantError):
    """Or it hung. Neither is a judgement of the output."""


def is_judged_wrong(case: Result) -> bool:
    return case["status"] == "Fail" and "worst" in case


class Program:
    def __init__(self, path: str, device_flags: list[str], timeout: float, suite: str) -> None:
        self.path, self.device_flags, self.timeout, self.suite = path, device_flags, timeout, suite
        self.shaders_by_pass = {each["name"]: set(each["shaders"]) for each in json.loads(self.output("passes", "--json"))}
        self.cases = self.output("conform", "--suite", self.suite, "--list").split()
        self.device_type, self.description = list(self.ask([["describe"]], None))[0][1:3]

    def output(self, *words: str) -> str:
        try:
            return subprocess.run([self.path, *words], check=True, stdout=subprocess.PIPE, text=True).stdout
        except (OSError, subprocess.CalledProcessError) as error:
            raise MutantError(f"cannot run {self.path}: {error}") from error

    def flags(self, shaders: Path | None, out: str) -> list[str]:
        return [*self.device_flags, "--out", out, *(["--shaders", str(shaders)] if shaders else [])]

    def ask(self, requests: list[list[str]], shaders: Path | None) -> Iterator[list[str]]:
        """Of a worker (docs/architecture.md). Unlike `conform`, it takes cases in any order and opens the device once."""
        ours, theirs = socket.socketpair()
        ours.settimeout(self.timeout)
        with tempfile.TemporaryDirectory() as out, ours, ours.makefile("rw") as line:
            worker = [self.path, "gate-worker", "--suite", self.suite, *self.flags(shaders, out)]
            with theirs:
                child = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 >/dev/null 2>&1', "sh", *worker], stdin=theirs)
            try:
                line.readline()
                for request in requests:
                    ours.sendall("\t".join(request).encode() + b"\n")
                    while (reply := line.readline().rstrip("\n").split("\t"))[0] == "busy":
                        pass
                    if reply[0] == "fatal" and reply[2] != "1":
                        raise Refused(reply[1])
                    if reply[0] != "ok":
                        raise Crashed(f"{request[-1]}: {' '.join(reply[1:2]) or 'the worker died'}")
                    yield reply
            except OSError as error:
                raise Crashed(f"the worker gave no answer: {error}") from error
            finally:
                child.kill()
                child.wait()

    def run(self, requests: list[list[str]], shaders: Path | None) -> Iterator[Result]:
        with contextlib.closing(self.ask(requests, shaders)) as replies:
            for reply in replies:
                yield json.loads(reply[1].removeprefix("case "))

    def soak(self, seconds: float, shaders: Path | None) -> dict[str, Any]:
        """Its results, up to the first job that goes wrong."""
        with tempfile.TemporaryDirectory() as out:
            command = [self.path, "conform", "--soak", str(seconds), "--fail-fast"]
            finished = subprocess.run([*command, *self.flags(shaders, out)], capture_output=True, text=True)
            if finished.returncode not in (0, 1):
                raise Refused(finished.stderr.strip())
            return json.loads(Path(out, "results.json").read_text())
