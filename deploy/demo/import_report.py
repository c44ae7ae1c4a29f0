"""Sums up an import in a few lines."""

import re
from collections import defaultdict
from pathlib import Path

from console import counted, detail, say

KINDS_SHOWN = 5
ABOUT_A_LINE = re.compile(r"(?P<problem>\S.*?) +Line +(?P<line>\d+): \d+ (?P<tag>\S*)")
PARTICULARS = re.compile(r"\s*\(input as [^)]*\)|'[^']*'|\S*\d\S*")
# Lines that continue another, sum up others, or tell of a media file, which we look for ourselves.
NOT_A_WARNING = re.compile(
    r"\s|$|Could not import |Line ignored\s*$|The imported file was not|To correct for that"
    r"|their typifying|Where possible these|referenced by note"
)


def kinds_of(warnings: list[str]) -> list[tuple[int, str]]:
    """Returns how often each kind of warning occurs and its first case, the commonest first."""
    kinds = defaultdict(list)
    for warning in warnings:
        if NOT_A_WARNING.match(warning):
            continue
        if match := ABOUT_A_LINE.match(warning):
            kind = f"{match['problem']}: {'record' if '@' in match['tag'] else match['tag']}"
            kinds[kind].append(f"{kind} (line {match['line']})")
        else:
            problem = PARTICULARS.sub("", warning.partition("   ")[0])
            kinds[problem].append(" ".join(warning.split())[:200])
    return sorted(((len(cases), cases[0]) for cases in kinds.values()), key=lambda kind: -kind[0])


def report(warnings: list[str], found: int, missing: list[str], file: Path) -> None:
    """Prints the gist, and writes everything to `file`."""
    lines = warnings + [f"Media file not found: {path}" for path in missing]
    file.write_text("".join(f"{line}\n" for line in lines))
    if found:
        say(f"Copied {counted(found, 'media file')}")
    if missing:
        say(f"Did not find {counted(len(missing), 'media file')}, such as {min(missing)}")
    if kinds := kinds_of(warnings):
        say(f"The importer gave {counted(sum(count for count, _ in kinds), 'warning')}:")
        for count, example in kinds[:KINDS_SHOWN]:
            detail(f"{count:,} × {example}")
        if rest := kinds[KINDS_SHOWN:]:
            detail(f"and {sum(count for count, _ in rest):,} of {counted(len(rest), 'other kind')}")
