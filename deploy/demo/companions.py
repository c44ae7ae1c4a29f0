"""The programs that run beside Gramps Web API in other deployments. Each ends with the launcher."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import time

PR_SET_PDEATHSIG = 1
BUCKET = "gramps"


def end_with_parent(ending: signal.Signals = signal.SIGKILL) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ending)


def start(*command: str) -> subprocess.Popen[bytes]:
    env = os.environ | {"LC_ALL": "C.UTF-8"}  # Importing Gramps sets a locale that may not exist.
    return subprocess.Popen(command, env=env, preexec_fn=end_with_parent, stdout=sys.stderr)


def start_server(*command: str) -> int:
    """Starts a program on a free port, which is its last argument, and returns that port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port: int = listener.getsockname()[1]
    server = start(*command, str(port))
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return port
        time.sleep(0.05)
    sys.exit(f"Error: {command[0]} ended while starting.")


def start_task_queue() -> None:
    """Redis and a Celery worker, as in Gramps Web's official Compose file."""
    port = start_server("redis-server", "--bind", "127.0.0.1", "--save", "", "--port")
    redis = f"redis://127.0.0.1:{port}"
    os.environ.update(
        GRAMPSWEB_CELERY_CONFIG__broker_url=f"{redis}/0",
        GRAMPSWEB_CELERY_CONFIG__result_backend=f"{redis}/0",
        GRAMPSWEB_RATELIMIT_STORAGE_URI=f"{redis}/1",
    )
    start("celery", "-A", "gramps_webapi.celery", "worker", "--pool", "solo", "--without-mingle")


def start_s3() -> None:
    """An S3 server for the media files. It is empty at each start."""
    import boto3

    port = start_server("moto_server", "--host", "127.0.0.1", "--port")
    os.environ.update(
        GRAMPSWEB_MEDIA_BASE_DIR=f"s3://{BUCKET}",
        AWS_ENDPOINT_URL=f"http://127.0.0.1:{port}",
        AWS_ACCESS_KEY_ID="throw-away",
        AWS_SECRET_ACCESS_KEY="throw-away",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
    )
    boto3.client("s3").create_bucket(Bucket=BUCKET)
