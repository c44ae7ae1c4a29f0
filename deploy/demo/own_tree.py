"""Imports, serves and exports a user's own tree for scripts/demo.sh, which checks the arguments.

Whatever must last is in ROOT, which holds no absolute path and so can be moved. Whatever need not
last goes to the directory WORK, also the file `url` once requests can be sent.
"""

import argparse
import os
import secrets
import signal
import sqlite3
import sys
from pathlib import Path

import backend
import companions
from console import Progress, Refusal, plain, silence_libraries

TREE = "family"  # The server's stored data is bound to this id.
USER = "assistant"
EDITOR = 3


def isolate(root: Path, work: Path) -> None:
    """Keeps Gramps from the user's own Gramps settings and folders, and its files from others."""
    os.umask(0o077)
    (work / "home").mkdir(parents=True)
    os.chdir(work)
    for name in [name for name in os.environ if name.startswith(("GRAMPS", "GUNICORN", "LANG"))]:
        del os.environ[name]
    # Gramps puts paths into URLs unquoted, so it gets one without the user's punctuation.
    link = work / "root"
    link.symlink_to(root)
    backend.configure(link, (root / "secret-key").read_text(), single=True, rate_limits=True)
    os.environ.update(
        LC_ALL="C.UTF-8",  # Its warnings are sorted by their English words.
        XDG_CACHE_HOME=str(work / "home"),
        XDG_RUNTIME_DIR=str(work / "home"),
        GRAMPSWEB_REGISTRATION_DISABLED="true",
    )


def prepare_web(root: Path) -> None:
    """Adds what Gramps Web needs beside a tree: its name, an account and the search index."""
    from gramps_database import opened
    from gramps_webapi.api.search import get_search_indexer
    from gramps_webapi.app import create_app
    from gramps_webapi.auth import add_user, user_db

    (root / "trees" / TREE / "name.txt").write_text(backend.SINGLE_TREE)
    password = secrets.token_urlsafe(24)
    (root / "password").write_text(password)
    with create_app().app_context():
        user_db.create_all()
        add_user(USER, password, role=EDITOR)
        with opened(root / "trees" / TREE) as db, Progress("Indexing it for search") as progress:
            get_search_indexer(TREE).reindex_full(db, progress_cb=progress.step)


def create(root: Path, args: argparse.Namespace) -> None:
    from tree_import import import_tree

    log = root / "import-report.txt"
    import_tree(args.file, args.kind, args.encoding, root / "trees" / TREE, root / "media", log)
    prepare_web(root)


def export(root: Path, args: argparse.Namespace) -> None:
    from tree_export import export_tree

    export_tree(root / "trees" / TREE, root / "media", args.file)


def serve(root: Path) -> None:
    # Ctrl-C must reach only the MCP server, which needs Gramps to finish a write.
    os.setpgid(0, 0)
    # The caller holds the directory's lock, so Gramps' own is left from a crash.
    (root / "trees" / TREE / "lock").unlink(missing_ok=True)
    # With the same port as last time, a client that runs the server itself needs no restart.
    port = root / "port"
    try:
        listener = backend.listen(int(port.read_text()))
    except (OSError, ValueError):
        listener = backend.listen(0)
    port.write_text(str(listener.getsockname()[1]))
    backend.run(listener)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["import", "serve", "export"])
    parser.add_argument("root", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--kind", choices=["ged", "gramps", "gpkg"])
    parser.add_argument("--encoding", default="")
    args = parser.parse_args()

    companions.end_with_parent(signal.SIGTERM)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Gramps would take it for a fault in the file.
    if args.command == "import":
        args.root.mkdir(mode=0o700)
        (args.root / "secret-key").touch(mode=0o600)
        (args.root / "secret-key").write_text(secrets.token_urlsafe(48))
    isolate(args.root, args.work)
    if args.command == "serve":
        serve(args.root)
    silence_libraries()
    try:
        (create if args.command == "import" else export)(args.root, args)
    except (Refusal, OSError, sqlite3.Error) as cause:
        verb = "imported" if args.command == "import" else "written"
        sys.exit(plain(f"Error: {args.file.name} cannot be {verb}: {cause}"))


if __name__ == "__main__":
    main()
