"""The built-in rules, one file for each family of tools.

A new kind of action is one function under `@shell_rule` or `@tool_rule`; its words go in `triggers.py`.
"""

from jadis.journal.rules import deploys, forges, git, jira, mcp, packages, rest, stripe
from jadis.journal.rules.base import SHELL_RULES, TOOL_RULES

__all__ = ["SHELL_RULES", "TOOL_RULES", "deploys", "forges", "git", "jira", "mcp", "packages", "rest", "stripe"]
