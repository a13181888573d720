"""A fault as an edit of one shader file, and the lists of them."""

import functools
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = HERE.parents[1] / "kernels"


class MutantError(Exception):
    """The test could not be made, so it says nothing about the suite."""


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str  # below kernels/
    start: int
    end: int
    new: str
    kernel: str | None = None  # "lens/tuned": whose cases come first
    full_case: str | None = None  # the label of the case that must catch it, if only the full suite has one

    def mutated_source(self) -> str:
        source = source_of(self.file)
        return source[: self.start] + self.new + source[self.end :]


@functools.cache
def source_of(file: str) -> str:
    return (KERNELS / file).read_text(encoding="utf-8")


@functools.cache
def files_in(file: str) -> frozenset[str]:
    """The file, and all that it includes."""
    return frozenset({file}).union(*map(files_in, re.findall(r'#include "(.+)"', source_of(file))))


@functools.cache
def shader_files() -> dict[str, str]:
    paths = [path for path in KERNELS.glob("*/*") if path.suffix in (".comp", ".vert", ".frag")]
    return {path.stem: path.relative_to(KERNELS).as_posix() for path in paths}


def variant_of(shader: str) -> str:
    if shader.startswith("billboards_"):
        return "billboards"
    return "plain" if re.search(r"_plain|^sums_|_upload$|_extras$", shader) else "tuned"


def is_tuned(shader: str) -> bool:
    return variant_of(shader) == "tuned"


def located(kernel: str, label: str, edit: object) -> Mutant:
    name = f"{kernel}/{label}"
    if not isinstance(edit, list) or len(edit) not in (3, 4) or not all(isinstance(part, str) for part in edit):
        raise MutantError(f"{name}: a fault is [file, old text, new text], and perhaps a case of the full suite")
    file, old, new, *full_case = edit
    if not (KERNELS / file).is_file():
        raise MutantError(f"{name}: there is no kernels/{file}")
    found = list(re.finditer(r"\s*".join(map(re.escape, old.split())), source_of(file)))
    if len(found) != 1:
        raise MutantError(f"{name}: '{old}' occurs {len(found)} times in kernels/{file}")
    return Mutant(name, file, *found[0].span(), new, kernel, *full_case)


def listed_mutants(path: Path) -> list[Mutant]:
    """Raises MutantError, which names every fault that does not apply."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise MutantError(f"cannot read {path}: {error}") from error
    mutants: list[Mutant] = []
    stale: list[str] = []
    for kernel, table in tables.items():
        if not isinstance(table, dict):
            raise MutantError(f'{kernel}: a fault belongs below its kernel, such as ["lens/tuned"]')
        for label, edit in table.items():
            try:
                mutants.append(located(kernel, label, edit))
            except MutantError as error:
                stale.append(str(error))
    if stale:
        raise MutantError("\n".join(stale))
    return mutants


def survivor_kinds() -> dict[str, str]:
    """For each generated mutant that is known to survive, its kind in survivors.toml."""
    kinds = tomllib.loads((HERE / "survivors.toml").read_text(encoding="utf-8"))
    return {
        name: kind + ("" if table["harmless"] else " (NOT harmless)")
        for kind, table in kinds.items()
        for name in table["mutants"]
    }
