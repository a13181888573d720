"""Keeps a faulty shader from hanging a GPU: every loop ends. spirv-opt keeps every index in bounds."""

import re

from faults import Mutant, source_of

MOST_TURNS = 1 << 20  # of one loop in one invocation; no correct kernel takes as many in the quick suite
LOOP = re.compile(r"(\[\[unroll\]\][\s\\]*)?\b(?:for|while) ?\(")
FIRST_FILE = "common/common.glsl"


def closing(source: str, opening: int) -> int:
    pair = {"(": ")", "{": "}"}[source[opening]]
    depth = 0
    for place in range(opening, len(source)):
        depth += (source[place] == source[opening]) - (source[place] == pair)
        if depth == 0:
            return place
    return len(source)


def with_bounded_loops(sources: dict[str, str]) -> dict[str, str]:
    """Each loop counts its own turns, so a group leaves a loop that holds a barrier all together."""
    counters: list[str] = []
    bounded: dict[str, str] = {}
    for file, source in sources.items():
        for loop in reversed(list(LOOP.finditer(source))):
            end = closing(source, loop.end() - 1)
            if loop[1] and source[loop.start() : end + 1] in source_of(file):
                continue  # its bounds are constants, and it must stay unrolled
            parts = source[loop.end() : end].split(";")
            counters.append(f"loop_turns_{len(counters)}")
            condition = len(parts) // 2
            parts[condition] = f"({parts[condition].strip() or 'true'}) && ++{counters[-1]} < {MOST_TURNS}"
            source = source[: loop.end()] + ";".join(parts) + source[end:]
        bounded[file] = source
    extension, rest = bounded[FIRST_FILE].split("\n", 1)
    bounded[FIRST_FILE] = "\n".join([extension, *(f"int {counter} = 0;" for counter in counters), rest])
    return bounded


def may_split_a_group(mutant: Mutant) -> bool:
    """Without one of its file's barriers, a group may disagree on the turns of a loop that holds others."""
    source = source_of(mutant.file)
    if source.count("barrier()") <= mutant.mutated_source().count("barrier()"):
        return False
    functions = re.findall(r"^\w+ (\w+\()[^;]*?\{$(.*?)^\}", source, re.MULTILINE | re.DOTALL)
    waits = ["barrier(", *(name for name, body in functions if "barrier()" in body)]
    for loop in LOOP.finditer(source):
        body = closing(source, loop.end() - 1) + 2
        if source[body] == "{" and any(call in source[body : closing(source, body)] for call in waits):
            return True
    return False
