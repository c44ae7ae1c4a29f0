"""Reads a user's file into a new Gramps database. The working directory is for temporary files."""

import gzip
import re
from pathlib import Path

import gedcom_text
import gramps_gedcom7
import import_report
import media_files
from console import Progress, Refusal, counted, say
from gramps.plugins.importer import importgedcom, importxml
from gramps_database import Database, opened, set_media_folder, transfer

GZIP = b"\x1f\x8b"
GEDCOM_7 = re.compile(rb"[\r\n]1 GEDC[\r\n]+2 VERS 7")


def read_gedcom(db: Database, file: Path, encoding: str) -> list[str]:
    content = file.read_bytes()
    if content.startswith(GZIP):
        content = gzip.decompress(content)
    content = gedcom_text.for_gramps(content, encoding)
    copy = Path("tree.ged")
    copy.write_bytes(content)
    with Progress(f"Importing {file.name}") as progress:
        if not GEDCOM_7.search(content):
            set_media_folder(db, file.parent)  # Gramps adds a note for each file that it misses.
            return transfer(importgedcom.importData, db, str(copy), progress)
        # The importer above would misread it. This one is Gramps Web's.
        try:
            return list(gramps_gedcom7.import_gedcom(copy, db, progress=progress.step).messages())
        except Exception as error:
            raise Refusal(f"Gramps says: {error}") from error


def read_xml(db: Database, file: Path, name: str) -> list[str]:
    with Progress(f"Importing {name}") as progress:
        return transfer(importxml.importData, db, str(file), progress)


def media_base(db: Database, beside: Path) -> Path:
    """The folder from which the relative paths in a Gramps file start."""
    base: str = (db.get_mediapath() or "").replace("{USER_HOME}", str(Path.home()))
    return beside / base.replace("{{", "{").replace("}}", "}")


def import_tree(file: Path, kind: str, encoding: str, tree: Path, media: Path, log: Path) -> None:
    """`kind` is ged, gramps or gpkg. Fills the folders `tree` and `media`, and the file `log`."""
    beside = file.parent.resolve()
    media.mkdir()
    with opened(tree) as db:
        if kind == "gpkg":
            say(f"Unpacking {file.name}")
            media_files.unpack(file, media, Path("tree.gramps"))
            warnings = read_xml(db, Path("tree.gramps"), file.name)
            names = media_files.unpacked_files(db, media)
        elif kind == "gramps":
            warnings = read_xml(db, file, file.name)
            names = media_files.copy_files(db, media_base(db, beside), beside, media)
        else:
            warnings = read_gedcom(db, file, encoding)
            names = media_files.copy_files(db, beside, beside, media)
        if not db.get_number_of_people():
            raise Refusal("Gramps finds no people in it.")
        missing = media_files.link_files(db, names, media)
        db.set_mediapath(None)
        people = counted(db.get_number_of_people(), "person", "people")
        say(f"Imported {people} and {counted(db.get_number_of_families(), 'family', 'families')}")
    import_report.report(warnings, len(names), missing, log)
