"""Put junk in place of some values of a log's records."""

from hypothesis import strategies as st

_JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-9, 2**40)
    | st.text(max_size=8)
    | st.sampled_from(["reset", "exec", "user"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text"]), inner),
    max_leaves=3,
)


def _places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        yield value, key
        yield from _places(inner)


def garble(records, data):
    for holder, key in data.draw(st.lists(st.sampled_from(list(_places(records))), max_size=30)):
        holder[key] = data.draw(_JUNK)
