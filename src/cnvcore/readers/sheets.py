"""Sample sheets and lists of samples."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from typing import Any

import numpy as np

from cnvcore.delimited import limits
from cnvcore.delimited.scanning import DELIMITERS, field_count_cause
from cnvcore.delimited.small import column_key, read_lines, split_line, to_number
from cnvcore.model import SampleTable, SheetSource, Trait
from cnvcore.readers.dialect import SAMPLE
from cnvcore.runtime import File, InputError

Row = tuple[int, list[str]]

PARQUET = (".parquet", ".pq")
_SAMPLE = (*SAMPLE, "array", "samplebarcode", "barcode", "patient", "patientid", "case", "caseid")
_FIELDS = {
    "purity": ("purity", "tumorpurity", "tumourpurity", "cellularity", "aberrantcellfraction"),
    "ploidy": ("ploidy", "tumorploidy", "tumourploidy"),
    "sex": ("sex", "gender"),
}
_LIKE = {
    "purity": re.compile(
        r"(?!im)\w*(purity|cellularity|tumou?r(cell)?(fraction|content))(estimated?)?(\(?(%|percent|pct)\)?)?"
        r"|(%|percent|pct)(tumou?r)?(purity|cellularity|content)|tfx|cpe"
    ),
    "ploidy": re.compile(r"(?!\w*(aneu|poly))\w*ploidy(estimated?)?"),
}
"""Other names, such as `ABSOLUTE_purity`. One counts only if it is the only such column, and all its values fit."""
_MISSING = ("", "na", "nan", ".", "n/a", "#n/a")
_UNSTATED = ("unknown", "u", "unspecified", "not reported", "not available", "not applicable", "null", "-", "--", "?")
_SEXES = dict.fromkeys(("female", "f", "xx"), "female") | dict.fromkeys(("male", "m", "xy"), "male")
_MOST_PLOIDY = 32
_LINES_SEARCHED = 50


def read_sample_sheet(source: SheetSource) -> SampleTable:
    """From a text file or a table with a `sample` column, any of `purity`, `ploidy` and `sex`, and group columns."""
    if isinstance(source, SampleTable):
        return source
    path = source if isinstance(source, str | PathLike) else None
    (line, names), *rows = _text_rows(path) if path and not str(path).lower().endswith(PARQUET) else _table_rows(source)
    keys = list(map(column_key, names))
    sample = _place(keys, _SAMPLE)
    if sample is None:
        raise InputError(f"no sample column; the columns are {', '.join(names[:20])}. Name one `sample`", path, line)
    if len(named := list(filter(None, keys))) > len(set(named)):
        raise InputError("two columns have one name", path, line)
    if not rows:
        raise InputError("there is a header but no data row", path, line)
    rows = _distinct(rows, sample, path)
    places = {field: _place(keys, synonyms) for field, synonyms in _FIELDS.items()}
    cells = {
        field: [(line, "" if place is None else row[place]) for line, row in rows] for field, place in places.items()
    }
    for field, most in (("purity", 1), ("ploidy", _MOST_PLOIDY)):
        alike = [place for place, name in enumerate(names) if is_like(field, name)]
        if places[field] is None and len(alike) == 1:
            amounts = _amounts_if_all_fit([row[alike[0]] for _, row in rows], keys[alike[0]], most)
            if amounts is not None:
                cells[field] = [(line, repr(amount)) for (line, _), amount in zip(rows, amounts, strict=True)]
    traits = {
        name: typed_trait(["" if row[place].lower() in _MISSING else " ".join(row[place].split()) for _, row in rows])
        for place, name in enumerate(names)
        if name and place not in places.values() and (place != sample or keys[place] == "patient")
    }
    return SampleTable(
        tuple(row[sample] for _, row in rows),
        np.array([_amount("purity", 1, text, path, line) for line, text in cells["purity"]]),
        np.array([_amount("ploidy", _MOST_PLOIDY, text, path, line) for line, text in cells["ploidy"]]),
        tuple(_sex(text, path, line) for line, text in cells["sex"]),
        traits,
    )


def is_like(field: str, column: str) -> bool:
    """Whether a column's name says that it has the purity, or the ploidy."""
    return _LIKE[field].fullmatch(column_key(column)[:80]) is not None


def _amounts_if_all_fit(texts: list[str], key: str, most: float) -> list[float] | None:
    """A purity of 0 is a caller's way to say that it found none."""
    found = [math.nan if _is_unstated(text) else to_number(text.removesuffix("%")) for text in texts]
    if None in found:
        return None
    numbers = np.array(found, np.float64)
    has_sign = any(text.endswith("%") for text in texts)
    if has_sign or (re.search("%|percent|pct", key) and (numbers > 1).any()):
        numbers /= 100
    numbers[numbers == 0] = np.nan
    return None if ((numbers < 0) | (numbers > most)).any() else numbers.tolist()


def _is_unstated(text: str) -> bool:
    return " ".join(text.lower().strip("[]'").split()) in (*_MISSING, *_UNSTATED)


def typed_trait(labels: list[str]) -> Trait:
    read = {label: to_number(label) if label else math.nan for label in set(labels)}
    numbers = [read[label] for label in labels]
    return Trait(tuple(labels), np.array(numbers) if any(labels) and None not in numbers else None)


def read_array_list(source: File | Iterable[str]) -> list[str]:
    """Sample names: given as such, or the first column of a file, under an optional header `array`."""
    if not isinstance(source, str | PathLike):
        return list(map(str, source))
    rows = [split_line(text, "\t") for _, text in read_lines(source)]
    header = next((index for index, row in enumerate(rows[:_LINES_SEARCHED]) if "array" in map(str.lower, row)), None)
    if header is None:
        names = [row[0] for row in rows]
        return names[1:] if names and column_key(names[0]) in _SAMPLE else names
    place = [name.lower() for name in rows[header]].index("array")
    return [row[place] for row in rows[header + 1 :] if len(row) > place and row != rows[header]]


def _place(keys: list[str], synonyms: Iterable[str]) -> int | None:
    return next((keys.index(key) for key in synonyms if key in keys), None)


def _text_rows(path: File) -> list[Row]:
    """The header, then the rows, all of one width."""
    lines = list(read_lines(path))
    if not lines:
        raise InputError("the file is empty", path)
    _, index, delimiter = max(_possible_headers(lines), default=((), 0, "\t"), key=lambda found: found[0])
    names = split_line(lines[index][1], delimiter)
    if len(names) > limits.COLUMNS:
        raise InputError(f"there are more than {limits.COLUMNS:,} columns, the limit", path, lines[index][0])
    rows = [row for row in _records(lines[index + 1 :], delimiter) if row[1] != names]
    rows = [(line, row) for line, row in rows if not (row[0].startswith("#") and not any(row[1:]))]
    are_longer = all(len(row) == len(names) + 1 for _, row in rows) and any(row[-1] for _, row in rows)
    if are_longer and all(row[0].isdigit() for _, row in rows) and len({row[0] for _, row in rows}) == len(rows):
        names.insert(0, "")  # R's row names
    for line, row in rows:
        # Without their delimiters, empty cells in the middle of a row could not be told from those at its end.
        if any(row[len(names) :]) or (delimiter == " " and len(row) < len(names)):
            raise InputError(field_count_cause(len(row), len(names)), path, line)
    return [(lines[index][0], names), *((line, (row + [""] * len(names))[: len(names)]) for line, row in rows)]


def _records(lines: list[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    """A spreadsheet's cell may run over several lines, in quotes."""
    index = 0
    while index < len(lines):
        line, text = lines[index]
        index += 1
        if text.count('"') % 2 and any(cell.startswith('"') for cell in split_line(text, delimiter)):
            following = [text for _, text in lines[index : index + _LINES_SEARCHED]]
            count = next((count for count, text in enumerate(following, 1) if text.count('"') % 2), 0)
            joined = " ".join([text, *following[:count]])
            if not any(cell.startswith('"') for cell in split_line(joined, delimiter)):
                text, index = joined, index + count
        yield line, split_line(text, delimiter)


def _possible_headers(lines: list[tuple[int, str]]) -> Iterator[tuple[tuple[bool, bool, int], int, str]]:
    """Each with its merit. A title can hold the word `sample`, so spaces are the last delimiter to be believed."""
    known = {*_SAMPLE, *(key for synonyms in _FIELDS.values() for key in synonyms)}
    for index, (_, text) in enumerate(islice(lines, _LINES_SEARCHED)):
        for delimiter in DELIMITERS:
            keys = list(map(column_key, split_line(text, delimiter)))
            if _place(keys, _SAMPLE) is not None:
                yield (not text.startswith("# "), delimiter != " ", len(known.intersection(keys))), index, delimiter


def _table_rows(source: Any) -> list[Row]:
    from cnvcore.readers.frames import as_texts, open_frame

    frame = open_frame(source)
    columns = [as_texts(frame.head(index, frame.rows)) for index in range(len(frame.names))]
    cells = ([column.names[code] for code in column.codes.tolist()] for column in columns)
    return [(1, list(frame.names)), *enumerate(map(list, zip(*cells, strict=True)), 2)]


def _distinct(rows: list[Row], sample: int, path: File | None) -> list[Row]:
    seen: dict[str, Row] = {}
    for line, row in rows:
        if not row[sample]:
            raise InputError("the sample has no name", path, line)
        first_line, first = seen.setdefault(row[sample], (line, row))
        if first != row:
            raise InputError(f"sample {row[sample]!r} is also on line {first_line}, with other values", path, line)
    return list(seen.values())


def _amount(field: str, most: float, text: str, path: File | None, line: int) -> float:
    if _is_unstated(text):
        return math.nan
    number = to_number(text)
    if number is None or not 0 < number <= most:
        is_percentage = field == "purity" and (text.endswith("%") or 1 < (number or 0) <= 100)
        hint = "; give a fraction, not a percentage" if is_percentage else ""
        raise InputError(f"{field} {text!r} is not a number above 0 and at most {most}{hint}", path, line)
    return number


def _sex(text: str, path: File | None, line: int) -> str:
    if _is_unstated(text):
        return ""
    if text.lower() not in _SEXES:
        raise InputError(f"sex {text!r} is not female (F, XX), male (M, XY) or empty", path, line)
    return _SEXES[text.lower()]
