"""Makes the folder that the tarball, the wheel and the image all hold."""

import re
import subprocess
from pathlib import Path

from .credits import write_credits

GLIBC = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|resolv|util)\.so")
README = """# gramps-mcp

Run `bin/gramps-mcp init`. This folder can be moved. It needs from the system:

- glibc 2.34 or later.
- To read PDFs, Poppler's `pdfinfo`, `pdftohtml`, `pdftoppm` and `pdftotext` on `PATH`: the package
  `poppler-utils` of Debian, Ubuntu and RHEL.
- To show pictures, ImageMagick: the package `imagemagick`.
- To search the print in scans, Tesseract: the package `tesseract-ocr`.

`THIRD-PARTY.md` names the bundled libraries and their licences.
"""


def patchelf(*arguments: str | Path) -> str:
    return subprocess.check_output(["patchelf", *arguments], text=True)


def needed_by(file: Path) -> list[str]:
    return [name for name in patchelf("--print-needed", file).splitlines() if not GLIBC.match(name)]


def add_library(source: Path, target: Path, inputs: dict[str, str]) -> None:
    """Copies `source` without its symbols, and then each library that it needs."""
    if not target.exists():
        subprocess.run([inputs["strip"], "--strip-unneeded", "-o", target, source], check=True)
        add_needed(target, target.parent, inputs)


def add_needed(file: Path, lib: Path, inputs: dict[str, str]) -> None:
    for needed in needed_by(file):
        source = Path(inputs["libraries"], "lib", needed)
        if needed != source.name:  # conda-forge's SQLiteCpp names SQLite by an absolute path.
            source = source.with_name(patchelf("--print-soname", source).strip() or source.name)
            patchelf("--replace-needed", needed, source.name, file)
        add_library(source, lib / source.name, inputs)


def bundle(binary: Path, inputs: dict[str, str], folder: Path) -> None:
    program, lib = folder / "bin/gramps-mcp", folder / "lib"
    program.parent.mkdir(parents=True)
    lib.mkdir()
    subprocess.run([inputs["strip"], "-o", program, binary], check=True)
    # Unlike a RUNPATH, an RPATH also serves the libraries, and comes before LD_LIBRARY_PATH.
    patchelf("--force-rpath", "--set-rpath", "$ORIGIN/../lib", program)
    add_needed(program, lib, inputs)
    onnxruntime = Path(inputs["onnxruntime"])  # Loaded by name, when similarity is first used.
    add_library(onnxruntime, lib / onnxruntime.name, inputs)

    write_credits(folder, inputs)
    (folder / "README.md").write_text(README)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755 if path.is_dir() or path == program else 0o644)
