"""The untouched databases of the sample and test trees, each built once and kept in the cache."""

import gzip
import hashlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
PREFIX = Path(sys.prefix)
EXAMPLES = PREFIX / "share/doc/gramps/example"  # The Gramps project's own sample data.
SOURCES = {
    "example": EXAMPLES / "gramps/example.gramps",
    "sample": EXAMPLES / "gedcom/sample.ged",
    "empty": HERE / "empty.gramps",
}
HANDLE = re.compile(r'(?<=["/])\w+(?=")')  # A whole string, or the end of a link in a note.
TABLES = ["person", "family", "event", "place", "citation", "source", "repository", "media", "note"]


def import_tree(source: Path, target: Path) -> None:
    home = target.with_suffix(".import")
    (home / "trees").mkdir(parents=True)
    command = ["gramps", "-C", target.name, "-i", str(source)]
    command += [f"--config=database.path:{home / 'trees'}"]
    env = os.environ | {"GRAMPSHOME": str(home), "GRAMPS_DATABASE_PATH": str(home / "trees")}
    subprocess.run(command, env=env, check=True, capture_output=True)
    next((home / "trees").iterdir()).rename(target)
    shutil.rmtree(home)


def multiply(tree: Path, copies: int) -> None:
    """Adds unconnected copies of every record, each with its own handles, ids and surnames."""
    with closing(sqlite3.connect(tree / "sqlite.db")) as db:
        db.row_factory = sqlite3.Row
        rows = {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}
        handles = {row["handle"] for table in rows.values() for row in table}
        references = db.execute("SELECT * FROM reference").fetchall()

        def rename(value: str, copy: int) -> str:
            return f"{value}{copy:02}" if value in handles else value

        def duplicate(table: str, row: sqlite3.Row, copy: int) -> list[str]:
            record = {column: rename(value, copy) for column, value in dict(row).items()}
            text = HANDLE.sub(lambda word: rename(word[0], copy), row["json_data"])
            data = json.loads(text)
            record["gramps_id"] = data["gramps_id"] = f"{data['gramps_id']}-{copy}"
            if table == "person" and record["surname"]:
                tag = "bcdfghjklm"[copy // 10 % 10] + "aeiouy"[copy % 6] + "nprstvwxzq"[copy % 10]
                data["primary_name"]["surname_list"][0]["surname"] += tag
                record["surname"] += tag
            record["json_data"] = json.dumps(data)
            return list(record.values())

        for copy in range(1, copies):
            for table, originals in rows.items():
                marks = ",".join("?" * len(originals[0]))
                records = (duplicate(table, row, copy) for row in originals)
                db.executemany(f"INSERT INTO {table} VALUES ({marks})", records)
            links = ([rename(value, copy) for value in row] for row in references)
            db.executemany("INSERT INTO reference VALUES (?,?,?,?)", links)
        db.commit()


def cached(key: str, build: Callable[[Path], None]) -> Path:
    """Returns the untouched database of a tree, which `build` makes on first use."""
    target = PREFIX / "pristine" / key
    if target.exists():
        return target
    draft = target.with_name(f"{key}-{os.getpid()}")
    build(draft)
    if target.exists():  # Another launcher was quicker.
        shutil.rmtree(draft)
    else:
        draft.rename(target)
    return target


def bundled_tree(name: str) -> Path:
    def build(draft: Path) -> None:
        if match := re.fullmatch(r"example(\d+)", name):
            shutil.copytree(bundled_tree("example"), draft)
            multiply(draft, int(match[1]))
        else:
            import_tree(SOURCES[name], draft)

    return cached(name, build)


def gedcom_tree(file: Path) -> Path:
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()

    def build(draft: Path) -> None:
        with TemporaryDirectory() as directory:
            source = Path(directory, "tree.ged")
            source.write_bytes(content)
            import_tree(source, draft)

    return cached(f"gedcom-{hashlib.sha256(content).hexdigest()[:12]}", build)


def databases(bundled: list[str], files: list[Path]) -> dict[str, Path]:
    """Returns the untouched database of each tree to serve, by the tree's name."""
    found = {name: bundled_tree(name.partition("-")[0]) for name in bundled}
    for file in files:
        if not (file.is_file() and file.name.lower().endswith((".ged", ".ged.gz"))):
            sys.exit(f"Error: {file} is not a .ged or .ged.gz file.")
        name = re.sub(r"[^a-z0-9]", "", file.name.lower().rpartition(".ged")[0]) or "tree"
        if name in found:
            sys.exit(f"Error: two trees would be named {name}. Rename {file}.")
        found[name] = gedcom_tree(file)
    return found
