"""Values of every wrong shape, and the places in a record where they can go."""

from hypothesis import strategies as st

JUNK = st.sampled_from(
    [None, True, 7, 1e300, "", "\0", "\ud800", "../..", "0001-01-01", [], {}, [None], [[]], {"text": 1}]
)


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])
