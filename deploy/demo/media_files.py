"""Gathers a tree's media files in one folder, since Gramps Web serves none from outside it."""

import gzip
import hashlib
import mimetypes
import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from console import Refusal
from gramps.gen.db import DbTxn
from gramps_database import Database

TREE_IN_PACKAGE = Path("data.gramps")
PADDING = 1 << 20  # More than follows the last file of an archive.
WEB_ADDRESS = re.compile(r"(https?|ftp)://")
SCANS_AND_RECORDINGS = ("image/", "audio/", "video/", "application/pdf")


def confined(path: str) -> Path:
    """A relative form of `path` that cannot lead out of a folder."""
    parts = path.replace("\\", "/").split("/")
    return Path(*("_" if part == ".." else part for part in parts))


def local_media(db: Database) -> list[Database]:
    return [media for media in db.iter_media() if media.path and not WEB_ADDRESS.match(media.path)]


def unpack(package: Path, folder: Path, tree: Path) -> None:
    """Unpacks a .gpkg. Gramps' own way writes to the home folder, and follows links and `..`."""
    try:
        with tarfile.open(package) as archive:
            for member in archive:
                if (member.isfile() or member.islnk()) and (content := archive.extractfile(member)):
                    name = confined(member.name)
                    target = tree if name == TREE_IN_PACKAGE else folder / name
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with target.open("wb") as file:
                        shutil.copyfileobj(content, file)
            archive.fileobj.read(PADDING)  # The checksum is at the very end.
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, KeyError, zlib.error) as error:
        raise Refusal(f"the package is cut short or damaged ({error}).") from None
    if not tree.exists():
        raise Refusal(f"it is an archive without {TREE_IN_PACKAGE}, so not a Gramps package.")


def places_to_look(path: str, base: Path, beside: Path) -> Iterator[tuple[Path, Path]]:
    """Yields where a file may be, and its name in our folder."""
    name = confined(path)
    yield base / path.replace("\\", "/"), name
    # A path from another computer often ends with a folder that came along with the file.
    for start in range(len(name.parts)):
        tail = Path(*name.parts[start:])
        yield beside / tail, tail


def may_copy(file: Path, beside: Path) -> bool:
    """A tree from a stranger must not bring the user's other files before the assistant."""
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return False
    file = file.resolve()
    if (mimetypes.guess_type(file)[0] or "").startswith(SCANS_AND_RECORDINGS):
        return True
    return file.is_relative_to(beside) and "/." not in f"/{file.relative_to(beside)}"


def copy_files(db: Database, base: Path, beside: Path, folder: Path) -> dict[str, Path]:
    """Copies the files that can be found. Returns their names in `folder`, by their old paths."""
    names: dict[str, Path] = {}
    sources: dict[Path, Path] = {}
    for media in local_media(db):
        for file, name in places_to_look(media.path, base, beside):
            if may_copy(file, beside):
                if not sources.setdefault(name, file).samefile(file):
                    name = confined(f"{media.handle}/{name.name}")
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / name)
                names[media.path] = name
                break
    return names


def unpacked_files(db: Database, folder: Path) -> dict[str, Path]:
    """Returns the names in `folder` of the files that a package held, by their old paths."""
    names = {media.path: confined(media.path) for media in local_media(db)}
    return {path: name for path, name in names.items() if os.path.isfile(folder / name)}


def link_files(db: Database, names: dict[str, Path], folder: Path) -> list[str]:
    """Points the records at their files in `folder`. Returns the paths of those without one."""
    missing = []
    with DbTxn("Link media files", db, batch=True) as transaction:
        for media in local_media(db):
            if media.path not in names:
                missing.append(media.path)
                continue
            media.path = str(names[media.path])
            with (folder / media.path).open("rb") as file:
                media.checksum = hashlib.file_digest(file, "md5").hexdigest()
            db.commit_media(media, transaction, media.change)
    return missing


def confine_paths(db: Database) -> None:
    """Keeps the exporter of packages from packing any file on this computer that a record names."""
    with DbTxn("Confine media paths", db, batch=True) as transaction:
        for media in local_media(db):
            media.path = str(confined(media.path))
            db.commit_media(media, transaction, media.change)
