"""Makes a mutant of every operator, comparison, constant, barrier, early exit and index in some GLSL files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from faults import Mutant, source_of

TOKEN = re.compile(r"0x[0-9a-f]+u?|\d+\.?\d*(?:e-?\d+)?u?|\w+|<<|>>|&&|\|\||\+\+|--|[-+*/<>=!&|^]=|\S")
# Comments, directives and layouts compute nothing, and a mutant is built without SHAPED.
INERT = re.compile(
    r"//[^\n]*|/\*.*?\*/|#(?:version|extension|include|ifndef SHAPED)[^\n]*|#ifdef SHAPED.*?#else|layout\([^)]*\)",
    re.DOTALL,
)

SWAPS = [("<", "<="), (">", ">="), ("==", "!="), ("lessThan", "lessThanEqual"), ("greaterThan", "greaterThanEqual"),
         ("+", "-"), ("*", "/"), ("+=", "-="), ("*=", "/="), ("++", "--"), ("<<", ">>"), ("&", "|"), ("&=", "|="),
         ("&&", "||"), ("min", "max"), ("floor", "ceil"), ("all", "any"), ("true", "false")]  # fmt: skip
REPLACEMENTS = dict(SWAPS) | {b: a for a, b in SWAPS} | {"%": "/", "^": "|", "^=": "|=", "!": "", "abs": "", "sat": ""}

STATEMENTS = re.compile(r"\b(?:barrier\(\)|return|continue|break);")
INDICES = re.compile(r"(?<!const )(?<!\()\b(uint|ivec2) \w+ =\s+([^;]+);")
NARROW_MASKS = {"uint": "0xffffu", "ivec2": "0xff"}

Edit = tuple[int, int, str]


def changed_numbers(token: str) -> list[str]:
    digits = token.removesuffix("u")
    suffix = token[len(digits) :]
    if token.startswith("0x"):
        bits = int(digits, 16)
        return [f"{fewer:#x}{suffix}" for fewer in sorted({bits & bits - 1, bits & ~(1 << bits.bit_length() >> 1)})]
    if digits.isdigit():
        return [f"{number}{suffix}" for number in (int(digits) + 1, int(digits) - 1) if number >= 0]
    value = float(digits)
    return [repr(float(f"{value * factor:.6g}")) for factor in (1.02, 0.98)] if value else ["0.02"]


def edits_of(code: str) -> Iterator[Edit]:
    for token in TOKEN.finditer(code):
        if token[0][0].isdigit():
            yield from ((*token.span(), number) for number in changed_numbers(token[0]))
        elif token[0] in REPLACEMENTS:
            yield *token.span(), REPLACEMENTS[token[0]]
    for statement in STATEMENTS.finditer(code):
        yield *statement.span(), "{}"
    for index in INDICES.finditer(code):
        yield *index.span(2), f"({index[2]}) & {NARROW_MASKS[index[1]]}"


def description(code: str, start: int, end: int, new: str) -> str:
    """The edit among a few tokens each way. Unlike a line's number, that outlasts changes elsewhere."""
    context = 5
    before = [token.start() for token in TOKEN.finditer(code, 0, start)][-context:]
    after = [token.end() for token in TOKEN.finditer(code, end)][:context]
    old = code[start:end]
    change = new.replace(f"({old})", "it") if new.startswith(f"({old})") else new
    text = f"{code[min(before, default=start) : start]}«{old} → {change}»{code[end : max(after, default=end)]}"
    return " ".join(text.replace("\\", " ").split())


def generated_mutants(files: Iterable[str]) -> list[Mutant]:
    mutants: list[Mutant] = []
    seen: Counter[str] = Counter()
    for file in sorted(files):
        code = INERT.sub(lambda inert: " " * len(inert[0]), source_of(file))
        for start, end, new in sorted(edits_of(code)):
            name = f"{file}: {description(code, start, end, new)}"
            seen[name] += 1
            mutants.append(Mutant(name + (f" #{seen[name]}" if seen[name] > 1 else ""), file, start, end, new))
    return mutants
