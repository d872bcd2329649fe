"""`python -m fastchain`."""

import sys

from fastchain.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
