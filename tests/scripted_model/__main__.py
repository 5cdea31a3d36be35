"""Runs the package when Python is given its folder."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # Python puts this folder on the path; importing it as a package takes its parent.
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    from scripted_model.server import main

    main()
