#!/usr/bin/env python3
"""Applies faults to a copy of the shaders, one at a time, and expects a conformance case to fail for each."""

import argparse
import hashlib
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

sys.dont_write_bytecode = True

from compiler import Compiler
from faults import HERE, Mutant, MutantError, files_in, is_tuned, listed_mutants, shader_files, survivor_kinds
from generate import generated_mutants
from hunt import Fate, Hunt, Outcome
from program import Program

MOST_GPU_CRASHES = 3  # the guards should allow none


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--faults", type=Path, metavar="FILE", help="your own, in the form of mutants.toml (the default)")
    source.add_argument("--generate", action="store_true", help="make them from the tuned shaders")
    parser.add_argument("--filter", default="", metavar="REGEX", help="only mutants whose names match")
    parser.add_argument("--sample", type=int, metavar="N", help="only N of them, chosen by --seed")
    parser.add_argument("--seed", default="0", help="any text, such as a commit's hash")
    parser.add_argument("--resume", type=Path, metavar="FILE", help="keep the catches of an earlier --log")
    parser.add_argument("--suite", choices=["quick", "full"], default="quick", help="full adds the faults that need it")
    parser.add_argument("--cases", default="", metavar="REGEX", help="only the suite's cases whose names match")
    parser.add_argument("--soak", type=float, metavar="SECONDS", help="also give each a soak of all passes")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="mutants at a time")
    parser.add_argument("--timeout", type=float, default=120, metavar="SECONDS", help="for one case")
    parser.add_argument("--stop-after", type=float, metavar="SECONDS", help="start no further mutant")
    parser.add_argument("--log", type=Path, metavar="FILE", help="add a line of JSON as each mutant ends")
    parser.add_argument("--check", action="store_true", help="only check that each fault still applies")
    parser.add_argument("--device", help="as rainbench takes it")
    parser.add_argument("--validate", action="store_true", help="as rainbench takes it")
    parser.add_argument("--guard", action="store_true", help="bound loops and indices, as is always done on a GPU")
    parser.add_argument("--rainbench", default="build/rainbench", help="the program (default %(default)s)")
    parser.add_argument("--glslc", default="glslc", help="the shader compiler")
    parser.add_argument("--spirv-opt", default="spirv-opt", help="for --generate and the guards")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    return arguments


def selected(mutants: list[Mutant], arguments: argparse.Namespace) -> list[Mutant]:
    """In a seeded order, so that a run that stops early has still tried a fair sample."""
    mutants = [mutant for mutant in mutants if re.search(arguments.filter, mutant.name)]
    mutants = [mutant for mutant in mutants if arguments.suite == "full" or not mutant.full_case]
    if arguments.generate or arguments.sample is not None:
        mutants.sort(key=lambda mutant: hashlib.sha256(f"{arguments.seed} {mutant.name}".encode()).digest())
    chosen = mutants if arguments.sample is None else mutants[: max(arguments.sample, 0)]
    if not chosen:
        raise MutantError("no mutant is selected")
    return chosen


def earlier_catches(log: Path | None, mutants: list[Mutant]) -> dict[Mutant, Outcome]:
    outcomes = [Outcome.from_json(line) for line in log.read_text().splitlines()] if log else []
    caught = {outcome.name: outcome for outcome in outcomes if outcome.quick.fate == Fate.CAUGHT}
    return {mutant: caught[mutant.name] for mutant in mutants if mutant.name in caught}


def run_all(hunt: Hunt, mutants: list[Mutant], arguments: argparse.Namespace) -> list[Outcome]:
    start = time.monotonic()
    outcomes: list[Outcome] = []

    def in_time(mutant: Mutant) -> Outcome | None:
        late = arguments.stop_after is not None and time.monotonic() - start > arguments.stop_after
        crashes = sum(outcome.quick.fate == Fate.CRASHED for outcome in outcomes)
        harmful = hunt.program.device_type != "software" and crashes >= MOST_GPU_CRASHES
        return None if late or harmful else hunt.outcome(mutant)

    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        for future in as_completed([pool.submit(in_time, mutant) for mutant in mutants]):
            if outcome := future.result():
                outcomes.append(outcome)
                soak = f"\n    soak: {outcome.soak}" if outcome.soak else ""
                print(f"{outcome.name}\n    {arguments.suite} suite: {outcome.quick}{soak}", flush=True)
                if arguments.log:
                    with arguments.log.open("a") as log:
                        print(outcome.to_json(), file=log)
    finally:
        pool.shutdown(cancel_futures=True)
    return outcomes


def summarise(outcomes: list[Outcome], doubtful: dict[str, str], generated: bool, suite: str) -> bool:
    """Returns whether every mutant was caught, or is a known survivor."""
    for name, outcome in doubtful.items():
        print(f"{name} does not pass without a fault either, so its catches do not count: {outcome}")
    known = survivor_kinds() if generated else {}
    no_mutants = (Fate.INVALID, Fate.SAME, Fate.REFUSED, Fate.UNSAFE) if generated else ()
    for fate, count in Counter(each.quick.fate for each in outcomes if each.quick.fate in no_mutants).items():
        print(f"{count} not counted: {fate}")
    tried = [outcome for outcome in outcomes if outcome.quick.fate not in no_mutants]
    missed = [each for each in tried if each.quick.fate != Fate.CAUGHT or each.quick.detail in doubtful]
    kinds = Counter(known.get(each.name) if each.quick.fate == Fate.SURVIVED else None for each in missed)
    unexplained = kinds.pop(None, 0)
    for kind, count in kinds.most_common():
        print(f"{count} survived as survivors.toml expects: {kind}")
    print(f"{len(tried) - len(missed)} of {len(tried)} mutants caught by the {suite} suite")
    if soaks := [outcome.soak for outcome in tried if outcome.soak]:
        caught = sum(soak.fate == Fate.CAUGHT and soak.detail not in doubtful for soak in soaks)
        print(f"{caught} of {len(tried)} mutants caught by a soak")
    return bool(tried) and unexplained == 0


def run(arguments: argparse.Namespace) -> bool:
    mutants = [] if arguments.generate else listed_mutants(arguments.faults or HERE / "mutants.toml")
    if arguments.check and not arguments.generate:
        print(f"all {len(mutants)} mutants apply")
        return True
    device_flags = (["--device", arguments.device] if arguments.device else []) + ["--validate"] * arguments.validate
    program = Program(arguments.rainbench, device_flags, arguments.timeout, arguments.suite)
    program.cases = [name for name in program.cases if re.search(arguments.cases, name)]
    shaders = set().union(*program.shaders_by_pass.values())
    if arguments.generate:
        tuned = [shader_files()[shader] for shader in shaders if is_tuned(shader)]
        mutants = generated_mutants(set().union(*map(files_in, tuned)))
    chosen = selected(mutants, arguments)
    print(f"{len(chosen)} of {len(mutants)} mutants; {program.description}", flush=True)
    if arguments.check:
        return True
    with tempfile.TemporaryDirectory() as folder:
        guarded = arguments.guard or program.device_type != "software"
        compiler = Compiler(arguments.glslc, arguments.spirv_opt, shaders, guarded, Path(folder))
        hunt = Hunt(program, compiler, not arguments.generate and not arguments.faults, arguments.soak)
        kept = earlier_catches(arguments.resume, chosen)
        for mutant, outcome in kept.items():
            hunt.catches[mutant.file][outcome.quick.detail] += 1
        outcomes = [*kept.values(), *run_all(hunt, [each for each in chosen if each not in kept], arguments)]
        if len(outcomes) < len(chosen):
            print(f"{len(chosen) - len(outcomes)} were not tried")
        passed = summarise(outcomes, hunt.false_catches(outcomes), arguments.generate, arguments.suite)
    return passed and len(outcomes) == len(chosen)


def main() -> int:
    try:
        return 0 if run(parse_arguments()) else 1
    except (MutantError, OSError, re.error) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
