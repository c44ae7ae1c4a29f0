"""Writes a kept tree to a file. The working directory is for temporary files."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import media_files
from console import Progress, Refusal, counted, say
from gramps.plugins.export import exportgedcom, exportpkg, exportxml
from gramps_database import opened, set_media_folder, transfer

EXPORTERS = {
    ".ged": exportgedcom.export_data,
    ".gramps": exportxml.export_data,
    ".gpkg": exportpkg.writeData,
}


def snapshot(tree: Path, target: Path) -> None:
    """Copies the database as it is at one moment, even while Gramps Web writes to it."""
    target.mkdir()
    with (
        closing(sqlite3.connect(f"{(tree / 'sqlite.db').as_uri()}?mode=rw", 60, uri=True)) as live,
        closing(sqlite3.connect(target / "sqlite.db")) as copy,
    ):
        live.backup(copy)


def deliver(draft: Path, file: Path) -> None:
    try:
        target = file.open("xb")
    except FileExistsError:
        raise Refusal("it exists already.") from None
    try:
        with target, draft.open("rb") as source:
            shutil.copyfileobj(source, target)
    except OSError:
        file.unlink()
        raise


def export_tree(tree: Path, media: Path, file: Path) -> None:
    kind = file.suffix.lower()
    copy = Path("snapshot").absolute()
    snapshot(tree, copy)
    with opened(copy) as db, Progress(f"Exporting {file.name}") as progress:
        set_media_folder(db, media)
        if kind == ".gpkg":
            media_files.confine_paths(db)
        transfer(EXPORTERS[kind], db, f"./{file.name}", progress)
        people = db.get_number_of_people()
    deliver(Path(file.name), file)
    say(f"Wrote {counted(people, 'person', 'people')} to {file}")
