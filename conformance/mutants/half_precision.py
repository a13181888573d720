#!/usr/bin/env python3
"""Counts the lens and splash mutants that the bounds of --precision half still catch."""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

sys.dont_write_bytecode = True

from compiler import Compiler
from faults import HERE, Mutant, listed_mutants, shader_files


def first_catch(mutant: Mutant, judge: str, glslc: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        names = set(shader_files())
        compiler = Compiler(glslc, "spirv-opt", names, guarded=False, folder=Path(folder))
        shaders = compiler.build(mutant, names, Path(folder, "shaders"))
        return subprocess.run([judge, mutant.kernel, shaders], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judge", default="build/as_half_port", help="the program (default %(default)s)")
    parser.add_argument("--glslc", default="glslc", help="the shader compiler")
    arguments = parser.parse_args()

    listed = listed_mutants(HERE / "mutants.toml")
    mutants = [mutant for mutant in listed if mutant.kernel.startswith(("lens/", "splash/"))]
    for sound in {mutant.kernel: replace(mutant, end=mutant.start, new="") for mutant in mutants}.values():
        if case := first_catch(sound, arguments.judge, arguments.glslc):
            raise SystemExit(f"{case} fails without a fault")
    caught = 0
    for mutant in mutants:
        case = first_catch(mutant, arguments.judge, arguments.glslc)
        print(f"{mutant.name:50} {f'caught by {case}' if case else 'SURVIVED'}", flush=True)
        caught += bool(case)
    print(f"{caught} of {len(mutants)} mutants caught")


if __name__ == "__main__":
    main()
