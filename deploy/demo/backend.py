"""Sets up and runs Gramps Web API on loopback."""

import functools
import gc
import json
import os
import socket
from pathlib import Path
from typing import NoReturn

SINGLE_TREE = "Gramps Web"  # Its name in the official Compose file.


def configure(root: Path, secret_key: str, *, single: bool, rate_limits: bool) -> None:
    """Points Gramps at the data in `root`. It reads its settings when it is imported."""
    os.environ.update(
        LANG="C.UTF-8",
        GRAMPSHOME=str(Path.cwd() / "home"),
        GRAMPS_DATABASE_PATH=str(root / "trees"),
        GRAMPSWEB_TREE=SINGLE_TREE if single else "*",
        GRAMPSWEB_SECRET_KEY=secret_key,
        GRAMPSWEB_USER_DB_URI=f"sqlite:///{root}/users.sqlite",
        GRAMPSWEB_SEARCH_INDEX_DB_URI=f"sqlite:///{root}/search.sqlite",
        GRAMPSWEB_MEDIA_BASE_DIR=str(root / "media"),
        GRAMPSWEB_MEDIA_PREFIX_TREE=json.dumps(not single),
        GRAMPSWEB_DISABLE_TELEMETRY="true",
        GRAMPSWEB_RATELIMIT_ENABLED=json.dumps(rate_limits),
        GRAMPSWEB_LOG_LEVEL="WARNING",
    )


def remember_repeated_work() -> None:
    """Gramps hashes the password at each login and checks its own schemas at each write, which is
    most of their time. Doing each once changes no answer."""
    from gramps_webapi.auth import passwords
    from jsonschema.validators import validator_for

    passwords.hash_password_salt = functools.cache(passwords.hash_password_salt)
    validator = validator_for({})
    check_schema = validator.check_schema
    check_once = functools.cache(lambda text: check_schema(json.loads(text)))
    validator.check_schema = staticmethod(lambda schema: check_once(json.dumps(schema)))


def application(token_seconds: int, quick: bool) -> object:
    """What gunicorn serves. Gramps takes the lifetime of its tokens from no setting."""
    from gramps_webapi.app import create_app

    app = create_app()
    app.config["JWT_ACCESS_TOKEN_EXPIRES"] = token_seconds
    if quick:
        remember_repeated_work()
        gc.freeze()
    return app


def listen(port: int) -> socket.socket:
    """Requests wait in this socket's queue until gunicorn's workers are up."""
    return socket.create_server(("127.0.0.1", port), backlog=128)


def run(listener: socket.socket, token_seconds: int = 900, quick: bool = False) -> NoReturn:
    """Writes the address to the file `url` in the working directory, and becomes the server."""
    listener.set_inheritable(True)
    Path("url").write_text(f"http://127.0.0.1:{listener.getsockname()[1]}")
    options = ["-b", f"fd://{listener.fileno()}", "-w", "2", "-t", "600", "--graceful-timeout", "2"]
    options += ["--pythonpath", str(Path(__file__).resolve().parent)]
    os.execvp("gunicorn", ["gunicorn", *options, f"backend:application({token_seconds}, {quick})"])
