"""Arguments, with options anywhere among the words."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from jadis.errors import UsageError


class _Layout(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=30, width=100)  # asking the terminal its width imports `shutil`


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str = "", arguments: Sequence[str] = (), **options: Any) -> None:
        super().__init__(prog, description=description, allow_abbrev=False, formatter_class=_Layout, **options)
        self.arguments = list(arguments)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. `{self.prog} --help` gives the options.")

    def flag(self, *names: str, does: str) -> None:
        self.add_argument(*names, action="store_true", help=does)

    def json_flag(self) -> None:
        self.flag("--json", does="print JSON")

    def parse(self) -> argparse.Namespace:
        return self.parse_args(self.arguments)

    def parse_with_text(self, name: str, meaning: str) -> argparse.Namespace:
        """Join all that is no option into `text`. `-word` is a word too, and so is all after `--`."""
        self.add_argument("words", nargs="*", metavar=name, help=meaning)
        options = []
        words: list[str] = []
        remaining = iter(self.arguments)
        for argument in remaining:
            action = self._option_string_actions.get(argument)
            if argument == "--":
                words += remaining
            elif action and action.nargs != 0:
                value = next(remaining, None)
                options.append(argument if value is None else f"{action.option_strings[-1]}={value}")
            elif action or re.fullmatch(r"--[\w-]+(=.*)?|-[nl]=?\d+", argument, re.S):
                options.append(argument)
            else:
                words.append(argument)
        parsed = self.parse_args(options)
        parsed.words, parsed.text = words, " ".join(words)
        return parsed


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text[:18]):
        raise argparse.ArgumentTypeError(f"needs a whole number of 1 or more, not {text!r}")
    return int(text[:18])
