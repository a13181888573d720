#!/usr/bin/env python3
"""Applies each fault of mutants.toml to a copy of the shaders, and expects a conformance case to fail."""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = HERE.parents[1] / "kernels"


class MutantError(Exception):
    """The test could not be made, so it says nothing about the suite."""


@dataclass(frozen=True)
class Mutant:
    kernel: str  # "lens/tuned"
    label: str
    file: str
    old: str
    new: str

    @property
    def name(self) -> str:
        return f"{self.kernel}/{self.label}"

    def mutated_source(self) -> str:
        pattern = r"\s*".join(re.escape(word) for word in self.old.split())
        source, count = re.subn(pattern, lambda _: self.new, (KERNELS / self.file).read_text())
        if count != 1:
            raise MutantError(f"'{self.old}' occurs {count} times in kernels/{self.file}")
        return source


def load_mutants() -> list[Mutant]:
    tables = tomllib.loads((HERE / "mutants.toml").read_text())
    return [Mutant(kernel, label, *edit) for kernel, table in tables.items() for label, edit in table.items()]


def includes(source: Path, file: str) -> bool:
    named = re.findall(r'#include "(.+)"', source.read_text())
    return source == KERNELS / file or any(includes(KERNELS / name, file) for name in named)


def compile_mutant(mutant: Mutant, glslc: str, folder: Path) -> Path:
    """Returns a folder with the SPIR-V of every shader that the fault reaches."""
    copy, binaries = folder / "kernels", folder / "spirv"
    shutil.copytree(KERNELS, copy, ignore=shutil.ignore_patterns("*.cpp", "*.h"))
    (copy / mutant.file).write_text(mutant.mutated_source())
    binaries.mkdir()
    reached = [copy / path.relative_to(KERNELS) for path in KERNELS.glob("*/*.comp") if includes(path, mutant.file)]
    command = [glslc, "--target-env=vulkan1.1", "-I", str(copy), "-c", *map(str, reached)]
    compiled = subprocess.run(command, cwd=binaries, capture_output=True, text=True)
    if compiled.returncode != 0:
        raise MutantError(compiled.stderr)
    for binary in list(binaries.iterdir()):
        binary.rename(binaries / binary.name.replace(".comp.spv", ".spv"))
    return binaries


def conform(rainbench: str, filters: list[str], out: Path, *flags: str) -> list[dict]:
    command = [rainbench, "conform", "--suite", "quick", "--out", str(out), *flags]
    command += [word for expression in filters for word in ("--filter", expression)]
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode not in (0, 1):
        raise MutantError(f"rainbench exited with {finished.returncode}: {finished.stderr}")
    return json.loads((out / "results.json").read_text())["conformance"]


def first_catch(mutant: Mutant, rainbench: str, glslc: str) -> str | None:
    """The case that judged the output wrong. A crash or a refusal is no such judgement."""
    with tempfile.TemporaryDirectory() as folder:
        shaders = compile_mutant(mutant, glslc, Path(folder))
        cases = conform(rainbench, [f"^{mutant.kernel}/"], Path(folder) / "out", "--fail-fast", "--shaders", str(shaders))
    for case in cases:
        if case["status"] == "Fail" and "worst" in case:
            return case["name"]
        if case["status"] not in ("Pass", "Skip"):
            raise MutantError(f"{case['name']}: {case['status']}: {case.get('message', '')}")
    return None


def false_catches(catchers: set[str], rainbench: str) -> list[str]:
    """The cases that do not pass without any fault either."""
    with tempfile.TemporaryDirectory() as folder:
        cases = conform(rainbench, [f"^{name}$" for name in sorted(catchers)], Path(folder))
    return [case["name"] for case in cases if case["status"] != "Pass"]


def hunt(mutants: list[Mutant], rainbench: str, glslc: str) -> bool:
    catches: list[str] = []
    for mutant in mutants:
        try:
            case = first_catch(mutant, rainbench, glslc)
            print(f"{mutant.name:50} {f'caught by {case}' if case else 'SURVIVED'}", flush=True)
            catches += [case] if case else []
        except MutantError as error:
            print(f"{mutant.name:50} ERROR: {error}", flush=True)
    doubtful = false_catches(set(catches), rainbench) if catches else []
    for name in doubtful:
        print(f"{name} also fails without a fault, so its catches do not count")
    caught = sum(case not in doubtful for case in catches)
    print(f"{caught} of {len(mutants)} mutants caught")
    return caught == len(mutants)


def all_apply(mutants: list[Mutant]) -> bool:
    stale = 0
    for mutant in mutants:
        try:
            mutant.mutated_source()
        except (MutantError, OSError) as error:
            print(f"{mutant.name}: {error}")
            stale += 1
    print(f"{len(mutants) - stale} of {len(mutants)} mutants apply")
    return stale == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rainbench", default="build/rainbench", help="the program (default %(default)s)")
    parser.add_argument("--glslc", default="glslc", help="the shader compiler")
    parser.add_argument("--filter", default="", metavar="REGEX", help="only mutants whose names match")
    parser.add_argument("--sample", type=int, metavar="N", help="only N of them, chosen by --seed")
    parser.add_argument("--seed", default="0", help="any text, such as a commit's hash")
    parser.add_argument("--check", action="store_true", help="only check that each fault still applies")
    arguments = parser.parse_args()

    mutants = [mutant for mutant in load_mutants() if re.search(arguments.filter, mutant.name)]
    if arguments.sample is not None:
        mutants = random.Random(arguments.seed).sample(mutants, max(0, min(arguments.sample, len(mutants))))
    if not mutants:
        parser.error("no mutant is selected")
    passed = all_apply(mutants) if arguments.check else hunt(mutants, arguments.rainbench, arguments.glslc)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
