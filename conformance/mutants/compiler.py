"""Turns a mutant into a folder for --shaders."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from faults import Mutant, MutantError, files_in, shader_files, source_of
from guards import with_bounded_loops


class CompileError(MutantError):
    pass


def reached(mutant: Mutant, shaders: Iterable[str]) -> list[str]:
    return sorted(shader for shader in shaders if mutant.file in files_in(shader_files()[shader]))


class Compiler:
    def __init__(self, glslc: str, spirv_opt: str, shaders: set[str], guarded: bool, folder: Path) -> None:
        self.glslc, self.spirv_opt, self.shaders, self.guarded = glslc, spirv_opt, shaders, guarded
        self.originals: dict[str, bytes] = {}
        # A fault in one shader can leave data that sends the next astray, so all of them get guards.
        self.faultless = folder / "faultless" if guarded else None
        if self.faultless:
            self.compile(None, sorted(shaders), self.faultless, guarded=True)

    def compile(self, mutant: Mutant | None, shaders: list[str], out: Path, guarded: bool) -> None:
        files = {file for shader in shaders for file in files_in(shader_files()[shader])}
        sources = {file: source_of(file) for file in sorted(files)}
        if mutant:
            sources[mutant.file] = mutant.mutated_source()
        out.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            for file, source in (with_bounded_loops(sources) if guarded else sources).items():
                Path(folder, file).parent.mkdir(exist_ok=True)
                Path(folder, file).write_text(source)
            command = [self.glslc, "--target-env=vulkan1.1", "-I", ".", "-c", *map(shader_files().get, shaders)]
            compiled = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if compiled.returncode != 0:
                raise CompileError(compiled.stderr.partition("\n")[0])
            for shader in shaders:
                binary = Path(folder, f"{Path(shader_files()[shader]).name}.spv")
                spirv = self.rewritten(binary, "--graphics-robust-access") if guarded else binary.read_bytes()
                (out / f"{shader}.spv").write_bytes(spirv)

    def rewritten(self, binary: Path, *passes: str) -> bytes:
        finished = subprocess.run([self.spirv_opt, *passes, str(binary), "-o", "-"], capture_output=True)
        if finished.returncode != 0:
            raise CompileError(finished.stderr.decode(errors="replace").partition("\n")[0])
        return finished.stdout

    def optimised(self, mutant: Mutant | None, shader: str) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.compile(mutant, [shader], Path(folder), guarded=False)
            # The footprint is a specialization constant that no code reads.
            passes = ["--preserve-spec-constants", "--strip-debug", "-O", "--compact-ids"]
            return self.rewritten(Path(folder, f"{shader}.spv"), *passes)

    def changes_code(self, mutant: Mutant, shaders: Iterable[str]) -> bool:
        for shader in reached(mutant, shaders):
            if shader not in self.originals:
                self.originals[shader] = self.optimised(None, shader)
            if self.optimised(mutant, shader) != self.originals[shader]:
                return True
        return False

    def build(self, mutant: Mutant, shaders: set[str], out: Path) -> Path:
        """`shaders` are all that may run."""
        if not reached(mutant, shaders):
            raise MutantError(f"no shader of its kernel includes {mutant.file}")
        out.mkdir()
        if self.faultless:
            for shader in shaders:
                shutil.copy(self.faultless / f"{shader}.spv", out)
        self.compile(mutant, reached(mutant, shaders), out, self.guarded)
        return out
