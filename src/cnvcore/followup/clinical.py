"""What a sample sheet says of a scan's samples, as groups, numbers and covariates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cnvcore.delimited.small import to_number
from cnvcore.followup.common import is_tumour
from cnvcore.model import Bools, Floats, SheetSource
from cnvcore.readers import read_sample_sheet
from cnvcore.result import Result
from cnvcore.runtime import InputError, counted, listed

MOST_CODES = 10
"""A column of up to this many different whole numbers is taken to number groups."""
SAMPLES_PER_LEVEL = 4
_NO_NUMBER = {"unknown", "not available", "not applicable", "not reported", "missing", "null", "none", "-", "--", "?"}
_ALWAYS_GROUPS = ("batch", "plate", "run", "patient")


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    labels: NDArray[np.str_]
    """One for each of the scan's samples; empty where nothing is known."""
    numbers: Floats | None
    """The same as numbers, if they all are."""
    is_measure: bool
    """Whether the numbers are amounts, such as ages, and not the names of groups."""

    @property
    def known(self) -> Bools:
        return self.labels != ""

    def require_numbers(self, samples: Sequence[str]) -> Floats:
        if self.numbers is None:
            odd = next((row for row, label in enumerate(self.labels) if label and _number(label) is None), None)
            cause = "it is empty" if odd is None else f"sample {samples[odd]} has {str(self.labels[odd])!r}"
            raise InputError(f"{self.name} must hold numbers, and {cause}")
        return self.numbers


@dataclass(frozen=True, slots=True)
class Covariates:
    """The columns that a test is adjusted for."""

    columns: tuple[Column, ...]
    known: Bools
    """The samples that have a value in all that the user named."""
    named: int | None = None
    """How many of the first columns those are."""

    def matrix(self) -> Floats:
        """A row for each sample: each measure, and an indicator for every group but the first of each other column."""
        parts = [np.zeros((len(self.known), 0))]
        for column in self.columns:
            if column.numbers is not None and column.is_measure:
                parts.append(np.nan_to_num(column.numbers)[:, None])
            else:
                parts.append(1.0 * (column.labels[:, None] == np.unique(column.labels[self.known])[1:]))
        return np.hstack(parts)

    def names(self, burden: bool) -> tuple[str, ...]:
        own = tuple(column.name for column in self.columns)
        return ("burden", *own) if burden else own


class Clinical:
    """The columns of a sheet, or else of the scan's own, in the order of the scan's samples.

    `notes` gathers what a user should know of how they were read. `patient` names each sample's patient: by
    the sheet's column of that name, or else by the scan's finding that samples are of one tumour.
    """

    def __init__(
        self, result: Result, samples: SheetSource | None = None, categorical: str | Sequence[str] = ()
    ) -> None:
        self.samples, self.notes = result.cohort.segments.samples, list[str]()
        self._texts: dict[str, Sequence[str]] = {}
        if "file" in result.quality:
            self._texts["file"] = _short_names(result.quality["file"].tolist())
        sheet = result.sheet
        if samples is not None:
            given = read_sample_sheet(samples)
            sheet = given.select(self.samples)
            matched = {given.samples[row] for row in given.rows(self.samples) if row >= 0}
            if not matched:
                cause = f"it has names like {given.samples[0]}, and the scan like {self.samples[0]}"
                raise InputError(f"no sample of the sheet is in the scan: {cause}")
            if unknown := sorted(set(given.samples) - matched):
                self.notes.append(f"{len(unknown):,} samples of the sheet are not in the scan, such as {unknown[0]}")
        self._has_sheet = sheet is not None
        if sheet:
            self._texts |= sheet.groups
            for name, values in (("purity", sheet.purity), ("ploidy", sheet.ploidy)):
                if not np.isnan(values).all():
                    self._texts[name] = np.where(np.isnan(values), "", values.astype(str)).tolist()
        self._is_tumour, other = is_tumour(result), result.quality["same_tumour_as"]
        self._is_repeat, self.patient = other != "", np.where(other == "", result.quality["sample"], other)
        if self._has("patient"):
            named = np.array(self._texts[self._find("patient")], str)
            self.patient = np.where(named == "", self.patient, np.strings.add("patient ", named))
        self._categorical = {self._find(name) for name in as_names(categorical, "categorical")}
        self._technical = {}  # what every test is adjusted for; samples with no batch are one more group
        if self._has("batch"):
            self._technical["batch"] = self.column("batch")
        if "platform" in result.quality:
            self._technical["platform"] = Column("platform", result.quality["platform"], None, False)

    def column(self, wanted: str, *, as_groups: bool = False) -> Column:
        """With `as_groups`, any numbers in it are only names."""
        name = self._find(wanted)
        as_groups = as_groups or name in self._categorical or name.casefold() in _ALWAYS_GROUPS
        texts, places = np.unique(np.array(self._texts[name], str), return_inverse=True)
        values = [_number(text) for text in texts.tolist()]
        if None in values or np.isnan(np.array(values)).all():
            numeric = sum(value is not None for value in values)
            if numeric > max(MOST_CODES, 0.8 * len(values)) and not as_groups:
                # Such as ages, of which one is `>89`.
                Column(name, texts[places], None, False).require_numbers(self.samples)
            # Typed sheets spell one group `Smoker` and `smoker`.
            spellings = {text.casefold(): text for text in reversed(texts.tolist())}
            return Column(name, np.array([spellings[text.casefold()] for text in texts.tolist()])[places], None, False)
        numbers = np.array(values, float)
        distinct = np.unique(numbers[~np.isnan(numbers)])
        most_codes = min(MOST_CODES, (~np.isnan(numbers[places])).sum() / 2)
        is_measure = len(distinct) > 2 and bool(len(distinct) > most_codes or (distinct % 1).any())
        return Column(
            name, np.where(np.isnan(numbers), "", texts)[places], numbers[places], is_measure and not as_groups
        )

    def covariates(self, names: str | Sequence[str], among: Bools, tested: Sequence[Column] = ()) -> Covariates:
        """The columns to adjust for, in a study of the samples `among` and of the columns `tested`."""
        columns = {column.name: column for column in map(self.column, as_names(names, "adjust"))}
        known = among & self._is_tumour
        if normals := int(among.sum() - known.sum()):
            self.notes.append(f"left out {counted(normals, 'sample')} of normal tissue")
        for column in columns.values():
            if column.name in (other.name for other in tested):
                raise InputError(f"{column.name} is what is tested, so it cannot be adjusted for too")
            self.note_missing(column, known)
            known &= column.known
            if not known.any():
                raise InputError(f"no sample is left that has a value of {column.name}")
            if not column.is_measure:
                self._require_few_groups(column, known)
            elif column.numbers is not None and not (column.numbers[known] % 1).any():
                self.notes.append(f"{column.name} is taken as an amount; if it numbers groups, give --categorical")
        named, taken = len(columns), {name.casefold() for name in (*columns, *(column.name for column in tested))}
        for name, column in self._technical.items():
            groups = len(np.unique(column.labels[known]))
            if name in taken or groups < 2:
                continue
            if groups > _most_groups(known):
                self.notes.append(f"not adjusted for {column.name}, which has too many groups")
            else:
                columns[column.name] = column
        return Covariates(tuple(columns.values()), known, named)

    def one_for_each_patient(self, among: Bools) -> Bools:
        """These samples, less any whose patient is already among them. The one that the scan tested comes first."""
        rows = np.flatnonzero(among)
        rows = rows[np.argsort(self._is_repeat[rows], kind="stable")]
        kept = np.zeros_like(among)
        kept[rows[np.unique(self.patient[rows], return_index=True)[1]]] = True
        return kept

    def note_missing(self, column: Column, among: Bools | None = None) -> None:
        missing = np.flatnonzero(~column.known if among is None else ~column.known & among)
        if len(missing):
            count, first = counted(len(missing), "sample"), self.samples[missing[0]]
            self.notes.append(f"left out {count} with no {column.name}, such as {first}")

    def _require_few_groups(self, column: Column, known: Bools) -> None:
        groups = np.unique(column.labels[known]).tolist()
        if len(groups) > _most_groups(known):
            raise InputError(
                f"{column.name} has {len(groups):,} groups among {known.sum():,} samples, too many to adjust for; "
                "merge the small ones, or for samples of one patient give compare's --pair"
            )

    def _has(self, name: str) -> bool:
        return name in map(str.casefold, self._texts)

    def _find(self, wanted: str) -> str:
        if not isinstance(wanted, str):
            raise InputError(f"a column of the sample sheet is given by its name, not by {wanted!r}")
        if wanted in self._texts:
            return wanted
        key = "sex" if wanted.casefold() == "gender" else wanted.casefold()  # the sheet's reader takes either
        for name in self._texts:
            if name.casefold() == key:
                return name
        cause = f"the sheet has {listed(list(self._texts), 40)}" if self._has_sheet else "the scan had no sample sheet"
        raise InputError(f"there is no column {wanted!r}: {cause}; give a sheet with --samples")


def _most_groups(known: Bools) -> float:
    return max(2, known.sum() / SAMPLES_PER_LEVEL)


def as_names(given: object, argument: str) -> list[str]:
    """One name or several, as a list."""
    if isinstance(given, str):
        return [given]
    if isinstance(given, Mapping) or not np.iterable(given):
        raise InputError(f"{argument} must be a name or a list of names, not {given!r}")
    return list(map(str, given))


def _number(label: str) -> float | None:
    """NaN for the words that clinical sheets have for a missing number, and None for any other word."""
    if not label or label.strip("[]'").casefold() in _NO_NUMBER:
        return np.nan
    number = to_number(label)
    return None if number is None or np.isinf(number) else number


def _short_names(paths: list[str]) -> Sequence[str]:
    stems = {path: Path(path).name.partition(".")[0] for path in set(paths)}
    return [stems[path] for path in paths] if len(set(stems.values())) == len(stems) else paths
