"""Opens a Gramps database, and runs Gramps' importers and exporters on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from console import Progress, Refusal
from gramps.gen.db.utils import make_database
from gramps.gen.user import User

Database = Any  # Gramps has no type annotations.


@contextmanager
def opened(directory: Path) -> Iterator[Database]:
    """Opens the tree in `directory` for writing, which makes one if there is none."""
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "database.txt").write_text("sqlite")
    db = make_database("sqlite")
    db.load(str(directory))
    yield db
    db.close()


def set_media_folder(db: Database, folder: Path) -> None:
    db.set_mediapath(str(folder).replace("{", "{{").replace("}", "}}"))  # Gramps expands {NAME}.


class Listener(User):  # type: ignore[misc]
    """Keeps what Gramps would show in its dialogs."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self.callback_function = lambda percent, text=None: progress.step(percent)
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def notify_error(self, title: str, error: str = "") -> None:
        self.errors.append(error or title)

    def notify_db_error(self, error: str) -> None:
        self.errors.append(error)

    def warn(self, title: str, warning: str = "") -> None:
        self.warnings.append(f"{title}: {' '.join(warning.split())}")

    def info(self, title: str, text: str, **_: object) -> None:
        self.warnings += text.splitlines()


def transfer(
    plugin: Callable[[Database, str, Listener], object], db: Database, file: str, progress: Progress
) -> list[str]:
    """Runs an importer or exporter, which tells of failure in three ways. Returns its warnings."""
    listener = Listener(progress)
    try:
        succeeded = plugin(db, file, listener)
    except Exception as error:
        raise Refusal(f"Gramps failed with {type(error).__name__}: {error}") from error
    if listener.errors or not succeeded:
        raise Refusal(f"Gramps says: {' '.join(listener.errors) or 'it failed.'}")
    return listener.warnings
