"""Tries one mutant against the quick suite, and perhaps a soak."""

import contextlib
import enum
import json
import shlex
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from compiler import CompileError, Compiler, reached
from faults import Mutant, MutantError, is_tuned, variant_of
from guards import may_split_a_group
from program import Crashed, Program, Refused, is_judged_wrong


class Fate(enum.StrEnum):
    CAUGHT = "caught"
    SURVIVED = "SURVIVED"
    CRASHED = "crashed or hung"
    REFUSED = "refused"
    INVALID = "did not compile"
    SAME = "compiled to the same code"
    UNSAFE = "left to a software device"
    ERROR = "ERROR"


MOST_WORKERS = 3
ERROR_FATES = {Crashed: Fate.CRASHED, Refused: Fate.REFUSED, CompileError: Fate.INVALID}


@dataclass(frozen=True)
class Finding:
    fate: Fate
    detail: str = ""  # the case or job that caught it, or what went wrong

    def __str__(self) -> str:
        joint = " by " if self.fate == Fate.CAUGHT else ": "
        return self.fate + (joint + self.detail if self.detail else "")


@dataclass(frozen=True)
class Outcome:
    name: str
    quick: Finding
    soak: Finding | None
    seconds: float

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def from_json(line: str) -> "Outcome":
        try:
            given = json.loads(line)
            quick, soak = (each and Finding(Fate(each["fate"]), each["detail"]) for each in (given["quick"], given["soak"]))
            return Outcome(given["name"], quick, soak, given["seconds"])
        except (ValueError, KeyError, TypeError) as error:
            raise MutantError(f"this is no line of a --log: {line[:80]}") from error


def finding_of(attempt: Callable[[], Finding]) -> Finding:
    try:
        return attempt()
    except MutantError as error:
        return Finding(ERROR_FATES.get(type(error), Fate.ERROR), str(error))


class Hunt:
    def __init__(self, program: Program, compiler: Compiler, own_kernel_only: bool, soak_seconds: float | None) -> None:
        self.program, self.compiler = program, compiler
        self.own_kernel_only, self.soak_seconds = own_kernel_only, soak_seconds
        self.catches: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by file, then by case

    def kernels_of(self, mutant: Mutant) -> list[str]:
        named = [mutant.kernel] if mutant.kernel else []
        if self.own_kernel_only:
            return named
        served = [
            f"{name}/{variant_of(shader)}"
            for name, shaders in self.program.shaders_by_pass.items()
            for shader in reached(mutant, shaders)
            if mutant.kernel or is_tuned(shader)
        ]
        return list(dict.fromkeys(named + served))

    def shaders_of(self, kernels: list[str]) -> set[str]:
        passes = self.program.shaders_by_pass
        return set().union(*(passes.get(kernel.partition("/")[0], set()) for kernel in kernels))

    def quick(self, mutant: Mutant, kernels: list[str], shaders: Path) -> Finding:
        names = [name for kernel in kernels for name in self.program.cases if name.startswith(kernel + "/")]
        if mutant.full_case:
            names = [name for name in names if name.endswith("/" + mutant.full_case)]
        if not names:
            raise MutantError(f"there is no case of {' or '.join(kernels)}")
        # Only for speed: what caught the file's other mutants comes first, and what is large comes last.
        catches = self.catches[mutant.file]
        names.sort(key=lambda name: (-catches[name], "/real-" in name))
        unexplained = None
        # A worker that starts on a busy GPU takes it for a slow one, and skips large cases. A new one may not.
        for _ in range(MOST_WORKERS):
            skipped = []
            with contextlib.closing(self.program.run([["case", name] for name in names], shaders)) as cases:
                for case in cases:
                    if is_judged_wrong(case):
                        catches[case["name"]] += 1
                        return Finding(Fate.CAUGHT, case["name"])
                    if case["status"] == "Skip":
                        skipped.append(case)
                    elif case["status"] == "Fail":
                        unexplained = Finding(Fate.ERROR, f"{case['name']}: {case['message']}")
            names = [case["name"] for case in skipped]
            if not names:
                return unexplained or Finding(Fate.SURVIVED)
        return unexplained or Finding(Fate.SURVIVED, f"{len(names)} cases were skipped: {skipped[0]['message']}")

    def soak(self, shaders: Path | None) -> Finding:
        results = self.program.soak(self.soak_seconds, shaders)
        for case in results["conformance"]:
            if is_judged_wrong(case):
                words = shlex.split(case["reproduce"])
                return Finding(Fate.CAUGHT, words[words.index("--job") + 1])
            if case["status"] not in ("Pass", "Skip"):
                fate = Fate.ERROR if case["status"] == "Fail" else Fate.CRASHED
                return Finding(fate, f"{case['name']}: {case['message']}")
        return Finding(Fate.SURVIVED, f"{results['context']['soak']['jobs']} jobs")

    def outcome(self, mutant: Mutant) -> Outcome:
        start = time.monotonic()
        soak = None

        def attempt() -> Finding:
            nonlocal soak
            kernels = self.kernels_of(mutant)
            names = self.compiler.shaders if self.soak_seconds else self.shaders_of(kernels)
            if self.compiler.guarded and may_split_a_group(mutant):
                return Finding(Fate.UNSAFE)
            if not mutant.kernel and not self.compiler.changes_code(mutant, filter(is_tuned, names)):
                return Finding(Fate.SAME)
            with tempfile.TemporaryDirectory() as folder:
                shaders = self.compiler.build(mutant, names, Path(folder, "shaders"))
                if self.soak_seconds:
                    soak = finding_of(lambda: self.soak(shaders))
                return self.quick(mutant, kernels, shaders)

        return Outcome(mutant.name, finding_of(attempt), soak, time.monotonic() - start)

    def false_catches(self, outcomes: list[Outcome]) -> dict[str, str]:
        """The cases and jobs that fail without any fault too, and what they say."""

        def catchers(findings: list[Finding | None]) -> list[str]:
            return sorted({finding.detail for finding in findings if finding and finding.fate == Fate.CAUGHT})

        requests = [["case", name] for name in catchers([outcome.quick for outcome in outcomes])]
        requests += [["job", words] for words in catchers([outcome.soak for outcome in outcomes])]
        results = self.program.run(requests, self.compiler.faultless)
        return {
            request[1]: f"{result['status']}: {result['message']}"
            for request, result in zip(requests, list(results))
            if result["status"] not in ("Pass", "Skip")  # bounds too wide for a pass can still be missed
        }
