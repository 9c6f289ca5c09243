"""Small pieces of the messages that users read."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """`1 sample`, or `1,200 samples`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`. A control character in a name is written as an escape."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(repr(str(name))[1:-1] for name in names[:most]) + more


def in_words(names: Sequence[str]) -> str:
    """`a, b and c`."""
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
