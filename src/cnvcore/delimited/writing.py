"""The one writer of tab-separated text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnvcore._core import tables
from cnvcore.model import Coded, Table
from cnvcore.runtime import File, Runner

Target = File | BinaryIO
"""A path, or a file that is open for writing bytes."""
Decimals = int | Mapping[str, int] | None

CELLS_AT_ONCE = 100_000  # their text stays in the processor's cache until it is written
_NO_LABELS = np.zeros(0, np.int64)
_NATIVE = tuple(map(np.dtype, (np.float64, np.float32, np.int64, np.int32, np.int8)))
_NEEDS_CARE = re.compile(r'^\s*[-=+@]|[\x00-\x1f"\x85\u2028\u2029]')
_ANY_NEEDS_CARE = re.compile(_NEEDS_CARE.pattern.replace("^", r"\|", 1))
_CONTROL = re.compile(r"[\x00-\x1f\x85\u2028\u2029]")
_FORMULA = re.compile(r"\s*[-=+@]")
_HARMLESS = re.compile(r"[-+]((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|Inf)?")


class _Cells(NamedTuple):
    """Adjacent columns as the kernel takes them."""

    values: NDArray[Any]
    decimals: int = -1
    digits: int = 0
    text_edges: NDArray[np.int64] = _NO_LABELS
    text: bytes = b""


def safe_text(text: str) -> str:
    """One cell that a spreadsheet shows as text: `=1+1` gains an apostrophe, a tab becomes `\\t`, quotes are quoted."""
    if not _NEEDS_CARE.search(text):
        return text
    text = _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)
    if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def plain_text(cell: str) -> str:
    """A cell as read back from a table, without the apostrophe that `safe_text` gave it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def format_line(cells: Iterable[str]) -> bytes:
    """One line of text cells, such as a header."""
    return b"\t".join(_encoded(list(cells))) + b"\n"


def format_rows(table: Table, *, decimals: Decimals = None, digits: int | None = 6, missing: str = "NA") -> bytes:
    """The rows that `write_table` would write, with no header. The work releases the GIL."""
    return b"".join(text.data for text in _formatted(_columns(table, decimals, digits, missing), missing, 1))


def write_table(
    table: Table | Iterable[Table],
    target: Target,
    *,
    decimals: Decimals = None,
    digits: int | None = 6,
    missing: str = "NA",
    header: bool = True,
    threads: int | None = 1,
) -> None:
    """Write a table, or blocks of one; the first block, which may have no rows, gives the header.

    Floats get `decimals` places (one number, or one for each named column). Other floats get `digits` significant
    digits; with None, as many as read back exactly. NaN and None become `missing`; booleans `true` and `false`.
    """
    with _opened(target) as file:
        for index, block in enumerate([table] if isinstance(table, Table) else table):
            if header and index == 0:
                file.write(format_line(block.stored))
            for text in _formatted(_columns(block, decimals, digits, missing), missing, threads):
                file.write(text.data)


def write_matrix(
    labels: Table,
    names: Sequence[str],
    values: NDArray[Any] | Iterable[NDArray[Any]],
    target: Target,
    *,
    decimals: int = 3,
    missing: str = "NA",
    header: bool = True,
    threads: int | None = 1,
) -> None:
    """Write the columns of `labels`, then one column for each of `names`.

    `values` is a matrix with a row for each row of `labels`, or successive blocks of its rows, in any memory order.
    Floats get `decimals` places. For whole numbers with gaps, give floats and `decimals=0`.
    """
    leading, done = _columns(labels, None, 6, missing), 0
    with _opened(target) as file:
        if header:
            file.write(format_line([*labels.stored, *names]))
        for block in [values] if isinstance(values, np.ndarray) else values:
            if block.shape[1:] != (len(names),):
                raise ValueError(f"a block of shape {block.shape} does not have {len(names)} columns")
            columns = [*_rows(leading, done, done + len(block)), _Cells(_native(block), decimals)]
            for text in _formatted(columns, missing, threads):
                file.write(text.data)
            done += len(block)
    if leading and done != len(labels):
        raise ValueError(f"there are {len(labels)} labels for {done} rows")


def _opened(target: Target) -> AbstractContextManager[BinaryIO]:
    return Path(target).open("wb") if isinstance(target, str | PathLike) else nullcontext(target)


def _formatted(columns: Sequence[_Cells], missing: str, threads: int | None) -> Iterator[NDArray[np.uint8]]:
    step = max(1, CELLS_AT_ONCE // max(1, sum(column.values.shape[1] for column in columns)))
    rows = max((len(column.values) for column in columns), default=0)
    tasks = [_rows(columns, first, first + step) for first in range(0, rows, step)]
    return Runner(threads).map(partial(_format, missing=missing), tasks)


def _format(columns: tuple[_Cells, ...], missing: str) -> NDArray[np.uint8]:
    return tables.format_rows(columns, len(columns[0].values), missing)


def _rows(columns: Sequence[_Cells], first: int, last: int) -> tuple[_Cells, ...]:
    return tuple(column._replace(values=column.values[first:last]) for column in columns)


def _columns(table: Table, decimals: Decimals, digits: int | None, missing: str) -> list[_Cells]:
    columns = []
    for name, values in table.stored.items():
        if isinstance(values, Coded) or values.dtype.kind not in "fiu":
            columns.append(_text_cells(values if isinstance(values, Coded) else _coded(values, missing)))
        else:
            places = decimals.get(name) if isinstance(decimals, Mapping) else decimals
            columns.append(_Cells(_native(values)[:, None], -1 if places is None else places, digits or 0))
    return columns


def _native(values: NDArray[Any]) -> NDArray[Any]:
    return values if values.dtype in _NATIVE else values.astype(np.float64 if values.dtype.kind == "f" else np.int64)


def _coded(values: NDArray[Any], missing: str) -> Coded:
    if values.dtype.kind == "b":
        return Coded(values.astype(np.int8), ("false", "true"))
    items = values.tolist()
    index = {item: code for code, item in enumerate(dict.fromkeys(items))}
    names = [missing if item is None or item != item else str(item) for item in index]
    return Coded(np.fromiter(map(index.__getitem__, items), np.int32, len(items)), names)


def _text_cells(column: Coded) -> _Cells:
    names = _encoded(column.names)
    edges = np.cumsum([0, *map(len, names)], dtype=np.int64)
    return _Cells(_native(column.codes)[:, None], text_edges=edges, text=b"".join(names))


def _encoded(texts: Sequence[str]) -> list[bytes]:
    # Few tables have any text that needs care, so all are searched at once.
    joined = "|" + "|".join(texts)
    safe = map(safe_text, texts) if _ANY_NEEDS_CARE.search(joined) else texts
    return [text.encode(errors="backslashreplace") for text in safe]
