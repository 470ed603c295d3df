"""Pick the door, and import only that one."""

import gc
import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from jadis.hooks import run_hook

        return run_hook(arguments[1:])

    # Imports make many objects and hardly a cycle. Scanning them, then again on exit, takes a sixth of a query's time.
    gc.set_threshold(50_000)
    from jadis.cli import run

    code = run(arguments)
    gc.freeze()
    return code


if __name__ == "__main__":
    sys.exit(main())
