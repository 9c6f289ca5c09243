"""The rows of one MAF file, or of one VCF annotated by VEP or SnpEff, before they are placed on a genome."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cnvcore.delimited.files import TextFile, decoded
from cnvcore.delimited.scanning import Field, Kind, Scanner, Shape, field_count_cause
from cnvcore.delimited.small import column_key, split_line
from cnvcore.model import Coded, Floats, Indices, Positions
from cnvcore.readers.consequences import NON_CODING, UNRECOGNISED, effect_of
from cnvcore.readers.side_tables import find_header, joined, pieces
from cnvcore.runtime import File, InputError, counted

_MAF_COLUMNS = {
    "Tumor_Sample_Barcode": ("tumorsamplebarcode", "sample", "sampleid"),
    "Chromosome": ("chromosome", "chrom", "chr"),
    "Variant_Classification": ("variantclassification", "consequence", "effect"),
    "Start_Position": ("startposition", "position", "start", "pos"),
    "Hugo_Symbol": ("hugosymbol", "gene", "symbol"),
    "Mutation_Status": ("mutationstatus",),
    "FILTER": ("filter",),
    "NCBI_Build": ("ncbibuild",),
    "t_ref_count": ("trefcount",),
    "t_alt_count": ("taltcount",),
    "t_depth": ("tdepth",),
}
_REQUIRED = tuple(_MAF_COLUMNS)[:4]
_NO_FAULT = {"", ".", "na", "pass", "wga", "wga_pair", "native_wga_mix", "gapfiller", "nonpreferredpair"}
"""The last five are TCGA's labels for how a whole sample was prepared or paired, and say nothing against a call."""
_FIRST_SAMPLE = 9
"""The place of a VCF's first sample column."""
REJECTED = -3
"""In place of an effect, for a variant that is germline or failed its caller's filters."""


@dataclass(frozen=True, slots=True)
class MutationRows:
    sample: Coded
    """Its names are all the samples that the file speaks for."""
    chrom: Coded
    symbol: Coded
    position: Positions
    effect: Indices
    """An `Effect`, or a negative code for a row that is left out."""
    fraction: Floats
    builds: Sequence[str] = ()
    """What the file calls its genome."""


def read_mutation_file(path: File) -> MutationRows:
    with TextFile(path) as file:
        return _read_vcf(file) if file.head.lstrip().startswith((b"##fileformat=VCF", b"#CHROM")) else _read_maf(file)


def _maf_places(names: Sequence[str]) -> dict[str, int]:
    keys = list(map(column_key, names))
    found = ((name, [keys.index(key) for key in synonyms if key in keys]) for name, synonyms in _MAF_COLUMNS.items())
    return {name: places[0] for name, places in found if places}


def _read_maf(file: TextFile) -> MutationRows:
    header = find_header(file, lambda names: len(_maf_places(names)))
    places = _maf_places(header.names)
    if missing := [name for name in _REQUIRED if name not in places]:
        cause = f"is neither a VCF nor a MAF file: there is no column {', '.join(missing)}"
        raise InputError(cause, file.path, header.line)
    columns = [
        (Field(name, place + header.row_names), Kind.POSITION if name == "Start_Position" else Kind.TEXT)
        for name, place in places.items()
    ]
    least = max(places[name] for name in _REQUIRED) + 1 + header.row_names
    scanner = Scanner(Shape(header.delimiter, least, len(header.names) + header.row_names, header.text), columns)
    blocks = [scanner.scan([piece]) for piece in pieces(file, header)]
    lines, position = np.concatenate([at.lines for at in blocks]), np.concatenate([at.numbers[0] for at in blocks])
    if not len(lines):
        raise InputError("there is a header but no data row", file.path, header.line)
    texts = dict.fromkeys(_MAF_COLUMNS, Coded(np.zeros(len(lines), np.int32), [""]))
    names = [name for name in places if name != "Start_Position"]
    texts |= {name: joined([block.texts[index] for block in blocks]) for index, name in enumerate(names)}
    sample, classes, status = (
        texts[name] for name in ("Tumor_Sample_Barcode", "Variant_Classification", "Mutation_Status")
    )
    faults = {
        "the position is not a whole number from 1 up": ~((position >= 1) & (position < 1e12)) | (position % 1 > 0),
        "the sample has no name": np.array([not name for name in sample.names])[sample.codes],
    }
    for cause, is_wrong in faults.items():
        if is_wrong.any():
            raise InputError(cause, file.path, int(lines[is_wrong.argmax()]))
    effect = np.array([effect_of(name) for name in classes.names], np.int32)[classes.codes]
    effect[np.array([name.lower() in ("germline", "loh", "wildtype") for name in status.names])[status.codes]] = (
        REJECTED
    )
    effect[np.array([_has_failed(flags) for flags in texts["FILTER"].names])[texts["FILTER"].codes]] = REJECTED
    normal, mutant, depth = (
        np.array([_count(text) for text in texts[name].names])[texts[name].codes]
        for name in ("t_ref_count", "t_alt_count", "t_depth")
    )
    fraction = mutant / np.maximum(np.where(np.isnan(normal), depth, normal + mutant), 1)
    places_on = texts["Chromosome"], texts["Hugo_Symbol"], position.astype(np.int64) - 1
    return MutationRows(sample, *places_on, effect, fraction, texts["NCBI_Build"].names)


def _has_failed(flags: str) -> bool:
    return not _NO_FAULT.issuperset(re.split("[,; ]", flags.lower()))


def _count(text: str) -> float:
    """Merged MAF files hold lists and placeholders among their read counts, which are then unknown."""
    whole = text.removesuffix(".0")
    return float(whole) if whole.isdecimal() else np.nan


def _read_vcf(file: TextFile) -> MutationRows:
    path, lines, preamble = file.path, _lines(file), []
    number, text = next(lines)
    while text.startswith("##"):
        preamble.append(text)
        number, text = next(lines, (number, ""))
    columns = split_line(text, "\t")
    if columns[:1] != ["#CHROM"]:
        raise InputError("the VCF has no #CHROM line", path, number)
    annotation = _Annotation.declared(preamble, path)
    tumours = _tumour_columns(columns, preamble, path)
    rows = []
    for number, text in lines:
        fields = text.split("\t")
        if len(fields) < max(len(columns), _FIRST_SAMPLE - 1):
            raise InputError(field_count_cause(len(fields), max(len(columns), _FIRST_SAMPLE - 1)), path, number)
        if not fields[1].isdecimal() or len(fields[1]) > 12:
            raise InputError(f"{fields[1]!r} in column 'POS' is not a position", path, number)
        effect, symbol = (REJECTED, "") if _has_failed(fields[6]) else annotation.gravest(fields[7])
        for sample, place in enumerate(tumours.values()):
            call = {} if place is None else dict(zip(fields[8].split(":"), fields[place].split(":"), strict=False))
            # Some callers give a lone tumour no genotype, or 0/0 for a mutation in few of its reads.
            if len(tumours) == 1 or re.search("[1-9]", call.get("GT", "")):
                rows.append((sample, fields[0], symbol, int(fields[1]) - 1, effect, _fraction(call)))
    sample_of, chrom, symbols, position, effects, fraction = zip(*rows, strict=True) if rows else [()] * 6
    return MutationRows(
        Coded(np.array(sample_of, np.int32), list(tumours)),
        _coded(chrom),
        _coded(symbols),
        np.array(position, np.int64),
        np.array(effects, np.int32),
        np.array(fraction, float),
    )


def _lines(file: TextFile) -> Iterator[tuple[int, str]]:
    for block, first in file.blocks():
        for number, line in enumerate(block.split(b"\n"), first):
            if line.strip():
                yield number, decoded(line, file.path, number).rstrip("\r ")


def _coded(texts: Iterable[str]) -> Coded:
    names, codes = np.unique(np.array(list(texts), str), return_inverse=True)
    return Coded(codes, names.tolist())


@dataclass(frozen=True, slots=True)
class _Annotation:
    """Where in INFO the consequences are: an entry for each transcript, with fields between bars."""

    entry: re.Pattern[str]
    consequence: int
    symbol: int | None
    canonical: int | None

    @classmethod
    def declared(cls, preamble: Sequence[str], path: File) -> "_Annotation":
        for text in preamble:
            if declaration := re.match(r"##INFO=<ID=(CSQ|ANN|vep),.*?(?:Format|annotations): *'?([^\"']*)", text):
                names = [name.strip() for name in declaration[2].split("|")]
                consequence, symbol, canonical = (
                    next((names.index(name) for name in synonyms if name in names), None)
                    for synonyms in (("Consequence", "Annotation"), ("SYMBOL", "Gene_Name"), ("CANONICAL",))
                )
                if consequence is not None:
                    return cls(re.compile(f"(?:^|;){declaration[1]}=([^;]*)"), consequence, symbol, canonical)
        raise InputError("the VCF's header declares no CSQ or ANN consequences; annotate it with VEP or SnpEff", path)

    def gravest(self, info: str) -> tuple[int, str]:
        """The effect and its gene. A coding effect on a canonical transcript comes before those on others."""
        best, entry = (False, UNRECOGNISED, ""), self.entry.search(info)
        for transcript in entry[1].split(",") if entry else ():
            fields: dict[int | None, str] = dict(enumerate(transcript.split("|")))
            effect = effect_of(fields.get(self.consequence, ""))
            is_canonical = effect > NON_CODING and fields.get(self.canonical) == "YES"
            best = max(best, (is_canonical, effect, fields.get(self.symbol, "")))
        return best[1:]


def _tumour_columns(columns: Sequence[str], preamble: Sequence[str], path: File) -> dict[str, int | None]:
    """Each tumour's name and column. One that has no name of its own takes the file's, up to its first dot."""
    stem = Path(path).name.partition(".")[0]
    stem = re.sub("_vs_.*", "", stem)  # pipelines name a pair `tumour_vs_normal`
    normals = {"NORMAL", *(text.partition("=")[2] for text in preamble if text.startswith("##normal_sample="))}
    named = {name: place for place, name in enumerate(columns) if place >= _FIRST_SAMPLE and name}
    if not named:
        return {stem: None}
    tumours = {name: place for name, place in named.items() if name not in normals and name.upper() != "NORMAL"}
    if not tumours:
        raise InputError(f"the VCF has {counted(len(named), 'normal sample')} and no tumour", path)
    return {stem if name.upper() in ("TUMOR", "TUMOUR") else name: place for name, place in tumours.items()}


def _fraction(call: dict[str, str]) -> float:
    counts = [_count(text) for text in call.get("AD", "").split(",")]
    return sum(counts[1:]) / max(sum(counts), 1) if len(counts) > 1 else np.nan
