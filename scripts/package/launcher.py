"""The command of the wheel, which becomes the program beside it."""

import os
import sys
from pathlib import Path


def main() -> None:
    # The program gets this command's name, which `init` puts into the lines for clients.
    os.execv(Path(__file__).parent / "bin/gramps-mcp", sys.argv)
