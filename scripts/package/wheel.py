"""Wraps the package's folder as a Python wheel."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

# On PyPI, gramps-mcp is another project.
NAME = "gramps_mcp_bin"
METADATA = """Metadata-Version: 2.1
Name: gramps-mcp-bin
Version: {version}
Summary: An MCP server through which AI assistants read and safely change Gramps Web family trees
Requires-Python: >=3.8
Description-Content-Type: text/markdown

Run `gramps-mcp init`. For PDFs and scans: `apt install poppler-utils imagemagick tesseract-ocr`.
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: gramps-mcp\nRoot-Is-Purelib: false\nTag: {tag}\n"
ENTRY_POINTS = f"[console_scripts]\ngramps-mcp = {NAME}:main\ngramps-mcp-bin = {NAME}:main\n"


def write_wheel(folder: Path, version: str, processor: str, output: Path) -> Path:
    tag = f"py3-none-manylinux_2_34_{processor}"
    with TemporaryDirectory() as scratch:
        shutil.copytree(folder, Path(scratch, NAME))
        shutil.copy(Path(__file__).with_name("launcher.py"), Path(scratch, NAME, "__init__.py"))
        info = Path(scratch, f"{NAME}-{version}.dist-info")
        info.mkdir()
        (info / "METADATA").write_text(METADATA.format(version=version))
        (info / "WHEEL").write_text(WHEEL.format(tag=tag))
        (info / "entry_points.txt").write_text(ENTRY_POINTS)
        pack = [sys.executable, "-m", "wheel", "pack", scratch, "--dest-dir", str(output)]
        subprocess.run(pack, check=True, stdout=subprocess.DEVNULL)
    return output / f"{NAME}-{version}-{tag}.whl"
