"""Pick the door, and import only that one."""

import sys


def main() -> int:
    from jadis.cli import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
