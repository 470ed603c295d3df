"""Scores the action rules on a file of labelled tool calls: python benchmarks/actions.py CASES.jsonl

Each line has `id`, `tool`, `input`, `stdout`, `stderr`, `is_error` and `expect`, a list of actions.
Clients merge the two streams in either order, so both are tried. The commands are never run.
"""

import argparse
import json
import sys
import time
from pathlib import Path

from jadis.journal.actions import Action, Call
from jadis.journal.recognise import recognise


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    cases = [json.loads(line) for line in parser.parse_args().cases.read_bytes().splitlines() if line.strip()]
    expected = missed = false = disordered = 0
    started = time.process_time()
    for case in cases:
        wanted = [Action(**action) for action in case["expect"]]
        streams = [text for text in (case["stdout"], case["stderr"]) if text]
        outputs = ("\n".join(streams), "\n".join(reversed(streams)))
        results = [recognise(Call(case["tool"], case["input"], output, case["is_error"])) for output in outputs]
        lacking = [action for action in wanted if any(action not in found for found in results)]
        extra = {action for found in results for action in found if action not in wanted}
        expected, missed, false = expected + len(wanted), missed + len(lacking), false + len(extra)
        if any(found != wanted for found in results):
            disordered += not lacking and not extra
            print(f"{case['id']}: missed {lacking}, false {list(extra)}")
    print(f"{len(cases)} cases: {expected - missed} of {expected} actions, {false} false, {disordered} out of order")
    print(f"{time.process_time() - started:.2f} s of CPU")
    return int(false > 0 or missed > 0.02 * expected)


if __name__ == "__main__":
    sys.exit(main())
