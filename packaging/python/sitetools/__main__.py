"""`python -m sitetools`, for where pip's folder of commands is not on the path."""

import os
import signal
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

IS_WINDOWS: bool = sys.platform == "win32"
BINARY_NAME: str = "sitetools.exe" if IS_WINDOWS else "sitetools"


def find_binary() -> Path:
    """Asks the installer's record, since each kind of installation has its own layout."""
    # `pip install --target` moves the binary here after it has written the record.
    moved = Path(__file__).parent.parent / "bin" / BINARY_NAME
    recorded = [Path(file.locate()) for file in files("sitetools") or []]
    for path in [moved, *recorded]:
        if path.name == BINARY_NAME and path.is_file():
            return path
    sys.exit("sitetools: the package has lost its binary; install it again")


def main() -> None:
    command = [str(find_binary()), *sys.argv[1:]]
    if IS_WINDOWS:
        # Windows cannot replace a process. Outlast Ctrl-C, which the binary gets from the console.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
