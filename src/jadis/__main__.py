"""Pick the door, and import only that one."""

import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from jadis.hooks import run_hook

        return run_hook(arguments[1:])

    from jadis.cli import run

    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())
