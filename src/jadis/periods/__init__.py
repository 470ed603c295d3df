"""The clock, and periods named in English or French: "last week", "du 1er au 15 mars".

Every search imports this package, so it compiles no pattern and loads no `calendar` or `dataclasses`.
"""

from jadis.periods.days import Period, now, today
from jadis.periods.grammar import parse_period, respelled_period, split_period
from jadis.periods.questions import period_in

__all__ = ["Period", "now", "parse_period", "period_in", "respelled_period", "split_period", "today"]
