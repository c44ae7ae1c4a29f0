"""Names the origin and the licence of everything in a package that is not ours."""

import json
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

THIRD_PARTY = Path(__file__).parents[2] / "third_party"
COMPILED_IN = {"cli11", "cpp-httplib", "jwt-cpp", "nlohmann_json"}
INTRODUCTION = """# Bundled libraries

Those in `lib/` are conda-forge's builds, whose recipes name their sources, except that ONNX Runtime
for arm64 is its makers' own. Their symbols are stripped, and SQLiteCpp looks for SQLite beside
itself. The texts of the licences are in `licenses/`, where the package has one.

| Package | Version | Licence | In `lib/` |
|---|---|---|---|
"""


@dataclass
class Credit:
    name: str
    version: str
    licence: str
    libraries: list[str]
    texts: list[Path]


def conda_credits(prefix: Path, libraries: set[str]) -> Iterator[Credit]:
    for file in (prefix / "conda-meta").glob("*.json"):
        record = json.loads(file.read_text())
        own = sorted(name for name in libraries if f"lib/{name}" in record["files"])
        if not own and record["name"] not in COMPILED_IN:
            continue
        unpacked = Path(record["extracted_package_dir"])
        if not unpacked.is_dir():
            print(f"No licence text for {record['name']}: it left conda's cache.", file=sys.stderr)
        texts = [prefix / path for path in record["files"] if path.startswith("share/licenses/")]
        texts += unpacked.glob("info/licenses/*")
        yield Credit(record["name"], record["version"], record["license"], own, texts)


def fetched_credits(entries: str, libraries: set[str]) -> Iterator[Credit]:
    """`entries` is what `fetch` in cmake/arm64/from_source.cmake has noted."""
    for entry in filter(None, entries.split(";")):
        name, version, licence, source = entry.split("|")
        own = [library for library in libraries if library.startswith(f"lib{name}.")]
        patterns = ["LICENSE*", "COPYING", f"{name}/LICENSE", f"{name}/ThirdPartyNotices.txt"]
        texts = [text for pattern in patterns for text in Path(source).glob(pattern)]
        yield Credit(name, version, licence, own, texts)


def write_credits(folder: Path, inputs: dict[str, str]) -> None:
    libraries = {file.name for file in (folder / "lib").iterdir()}
    found = [
        *conda_credits(Path(inputs["headers"]), set()),
        *conda_credits(Path(inputs["libraries"]), libraries),
        *fetched_credits(inputs["fetched"], libraries),
        Credit("d3-hierarchy", "3.1", "ISC", [], [THIRD_PARTY / "d3-hierarchy/LICENSE"]),
    ]
    if unknown := libraries.difference(*(credit.libraries for credit in found)):
        sys.exit(f"Error: no package of the toolchain has installed {', '.join(unknown)}.")
    rows = []
    for name, credit in sorted({credit.name: credit for credit in found}.items()):
        files = ", ".join(credit.libraries) or "none: it is compiled in"
        rows.append(f"| {name} | {credit.version} | {credit.licence} | {files} |\n")
        for text in credit.texts:
            target = folder / "licenses" / name / text.name
            target.parent.mkdir(parents=True, exist_ok=True)
            if text.is_dir():
                shutil.copytree(text, target)
            else:
                shutil.copyfile(text, target)
    (folder / "THIRD-PARTY.md").write_text(INTRODUCTION + "".join(rows))
