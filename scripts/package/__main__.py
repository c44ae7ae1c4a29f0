"""Packs a build, with the libraries that it loads, so that it runs without the toolchain."""

import argparse
import json
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from .bundle import bundle
from .wheel import write_wheel


def write_tarball(folder: Path, version: str, processor: str, output: Path) -> Path:
    tarball = output / f"gramps-mcp-{version}-linux-{processor}.tar.gz"
    command = ["tar", "--create", "--gzip", "--file", str(tarball), "--sort=name", "--owner=0"]
    command += ["--group=0", "--numeric-owner", "--directory", str(folder.parent), folder.name]
    subprocess.run(command, check=True)
    return tarball


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--folder", action="store_true", help="unpacked, in OUTPUT, which is new")
    args = parser.parse_args()
    inputs = json.loads((args.build / "package-inputs.json").read_text())
    version, processor = inputs["version"], inputs["processor"]

    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "gramps-mcp")
        bundle(args.build / "gramps-mcp", inputs, folder)
        if args.folder:
            shutil.copytree(folder, args.output)
            return
        args.output.mkdir(parents=True, exist_ok=True)
        # The docs name these files by patterns, which must not match an older version too.
        for pattern in (f"gramps-mcp-*-{processor}.tar.gz", f"gramps_mcp_bin-*_{processor}.whl"):
            for earlier in args.output.glob(pattern):
                earlier.unlink()
        for write in (write_tarball, write_wheel):
            print(f"Wrote {write(folder, version, processor, args.output)}")


if __name__ == "__main__":
    main()
