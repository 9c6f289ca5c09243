"""Keeps a large scan's memory to what it holds."""

from cnvcore._core import memory

MANY_ROWS = 1_000_000


def release_memory(rows: int) -> None:
    """Hand back to the system what work on so many rows has freed, if they are enough for that to matter."""
    if rows > MANY_ROWS:
        memory.release()
