"""Installs a conda environment file with py-rattler, for machines that have no conda."""

import asyncio
import os
import sys
from pathlib import Path

import rattler
import yaml


async def create(file: Path, prefix: Path) -> None:
    wanted = yaml.safe_load(file.read_text())
    platform = rattler.Platform(os.environ.get("CONDA_SUBDIR", str(rattler.Platform.current())))
    records = await rattler.solve(
        [channel for channel in wanted["channels"] if channel != "nodefaults"],
        wanted["dependencies"],
        platforms=[platform, "noarch"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, target_prefix=prefix, platform=platform, show_progress=sys.stderr.isatty()
    )


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2])))
    os._exit(0)  # Its worker threads can crash an interpreter that is shutting down.
