"""Serves throw-away family trees from a real Gramps Web API on loopback.

Each tree has one user per role, named <tree>-<role>, with the password "password". Once requests
can be sent, the server's address is in the file `url` of the directory.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

import backend
import companions
from backend import SINGLE_TREE
from pristine import EXAMPLES, databases

PASSWORD = "password"
SECRET_KEY = "throw-away-key-for-a-loopback-server"
ROLES = {"disabled": -1, "guest": 0, "member": 1, "contributor": 2, "editor": 3, "owner": 4}


def populate(root: Path, trees: dict[str, Path], search: bool, single: bool) -> None:
    if single and len(trees) != 1:
        sys.exit("Error: --compose serves one tree.")
    (root / "home").mkdir()
    for tree, database in trees.items():
        shutil.copytree(database, root / "trees" / tree)
        (root / "trees" / tree / "name.txt").write_text(SINGLE_TREE if single else tree)
        shutil.copytree(EXAMPLES / "gramps", root / "media" / ("" if single else tree))

    # Gramps reads its settings when imported.
    from gramps_webapi.app import create_app
    from gramps_webapi.auth import add_user, user_db

    with create_app().app_context():
        user_db.create_all()
        for tree in trees:
            for role, level in ROLES.items():
                email = f"{role}@{tree}.example.org"
                home = None if single else tree
                add_user(f"{tree}-{role}", PASSWORD, email=email, role=level, tree=home)
    for tree in trees:
        if search and not tree.startswith("empty"):
            index = [sys.executable, "-m", "gramps_webapi", "search", "--tree", tree, "index-full"]
            subprocess.run(index, check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="filled on first use, reused afterwards")
    parser.add_argument("--port", type=int, default=0, help="by default, a free one")
    parser.add_argument(
        "--trees",
        help="example (default), sample, empty; sample-2 is another copy; example10 is ten in one",
    )
    parser.add_argument(
        "--gedcom",
        nargs="+",
        default=[],
        type=lambda path: Path(path).absolute(),
        metavar="FILE",
        help="a .ged or .ged.gz file to serve as a tree: Wrens-1.ged becomes wrens1",
    )
    parser.add_argument("--token-seconds", type=int, default=900, help="how long a login lasts")
    parser.add_argument("--no-search", action="store_true", help="skip the full-text index")
    parser.add_argument("--no-rate-limits", action="store_true", help="allow over 1 login a second")
    parser.add_argument(
        "--compose",
        action="store_true",
        help="as the official Compose file does: one tree, a Celery worker, and redis-server",
    )
    parser.add_argument("--s3", action="store_true", help="keep media files on an S3 server")
    parser.add_argument("--quick", action="store_true", help="for tests, not for measuring Gramps")
    args = parser.parse_args()

    root = args.directory.resolve()
    root.mkdir(parents=True, exist_ok=True)
    os.chdir(root)
    backend.configure(root, SECRET_KEY, single=args.compose, rate_limits=not args.no_rate_limits)
    if not (root / "trees").exists():
        default = [] if args.gedcom else ["example"]
        bundled = args.trees.split(",") if args.trees else default
        populate(root, databases(bundled, args.gedcom), not args.no_search, args.compose)
    if args.s3:
        companions.start_s3()
    if args.compose:
        companions.start_task_queue()
    backend.run(backend.listen(args.port), args.token_seconds, args.quick)


if __name__ == "__main__":
    main()
