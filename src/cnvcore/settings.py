"""What a scan is asked to do. Python's keywords, the command line and the record of a run all come from here."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, TypedDict

from cnvcore.artefacts.parameters import ArtefactParameters
from cnvcore.methods.default.parameters import Parameters
from cnvcore.methods.ionita.parameters import IonitaParameters
from cnvcore.runtime import InputError, check_options, option, options_of, require_choice

MethodParameters = Parameters | IonitaParameters
METHODS: dict[str, type[MethodParameters]] = {"default": Parameters, "ionita": IonitaParameters}
EXPORTS = ("gistic", "cbioportal", "igv", "bed", "parquet")
GENE_VALUES = ("extreme", "mean", "median", "min", "max")
HIGHEST_CAP = 10.0
"""Stands in for GISTIC2's `-cap inf`."""
USUAL_JOIN = 4
LEAST_MARKERS, LEAST_PROBES = 5, 3


class MethodOptions(TypedDict, total=False):
    """The options of the two methods, as keywords."""

    confidence: float
    min_markers: int
    cap: float
    broad_fraction: float
    min_gain: float
    min_loss: float
    min_fold: float
    replicates: int | None
    estimator: str
    grid: int
    min_width: int
    max_width: int
    gain_window: int
    loss_window: int


def method_parameters(method: str, given: Mapping[str, Any]) -> MethodParameters:
    require_choice("the method", method, list(METHODS))
    known = options_of(METHODS[method]())
    if unknown := sorted(given.keys() - known.keys()):
        raise InputError(f"the {method} method has no option {unknown[0]}; its options are {', '.join(known)}")
    return METHODS[method](**given)


@dataclass(frozen=True, slots=True)
class GisticSettings:
    """GISTIC2's flags: they set every sample's thresholds, join small segments, and shape its files."""

    min_gain: float = 0.1
    """In copies."""
    min_loss: float = 0.1
    cap: float = 1.5
    """In log2."""
    confidence: float = 0.9
    broad_fraction: float = 0.7
    gene_value: str = "extreme"
    gene_tables: bool = True
    arm_tables: bool = True
    marker_spacing: int = 10_000
    """Of the markers that are counted where the platform's are not known."""
    prefix: str = ""
    infix: str = ""
    join_below: int = 0

    @property
    def level(self) -> str:
        return f"conf_{round(100 * self.confidence, 6):g}"

    def log2_thresholds(self) -> tuple[float, float]:
        return math.log2(1 + self.min_gain / 2), math.log2(1 - self.min_loss / 2)

    def file_name(self, stem: str, suffix: str = ".txt") -> str:
        prefix = self.prefix.removesuffix(".") + "." if self.prefix else ""
        return f"{prefix}{stem}{self.infix}{suffix}"

    def parameters(self, method: str) -> MethodParameters:
        """With those of the flags for which the method has an option."""
        gain, loss = self.log2_thresholds()
        offered = {"confidence": self.confidence, "broad_fraction": self.broad_fraction}
        offered |= {"cap": min(self.cap, HIGHEST_CAP), "min_gain": gain, "min_loss": -loss}
        if self.join_below < USUAL_JOIN:  # asks for smaller segments than the method would otherwise look at
            offered["min_markers"] = max(self.join_below, 1)
        return method_parameters(method, _among(offered, METHODS[method]()))


@dataclass(frozen=True, slots=True)
class Settings:
    parameters: MethodParameters = field(default_factory=Parameters)
    seed: int = 0
    gistic: GisticSettings | None = None
    """Set by the `gistic` command."""
    artefacts: ArtefactParameters = field(default_factory=ArtefactParameters)
    max_q: float = option(0.25, "Report loci up to this q-value.")
    centre: str = option("median", "Each sample's zero.", choices=("median", "mean", "none"))
    min_threshold: float = option(0.1, "Least distance of a sample's thresholds from zero.")
    mixture: bool = option(False, "Call probe data with the spatial mixture, and weigh events by it.")
    keep_related: bool = option(False, "Count samples of one tumour as if they were independent.")

    def __post_init__(self) -> None:
        check_options(self)
        if not 0 < self.max_q <= 1:
            raise InputError(f"max_q must be above 0 and at most 1, not {self.max_q}")
        if not 0 < self.min_threshold < math.inf:
            raise InputError(f"min_threshold must be above 0, not {self.min_threshold}")

    @property
    def for_gistic_files(self) -> GisticSettings:
        """The flags of the `gistic` command, or else those that follow the method's options."""
        options = options_of(self.parameters)
        shared = {name: options[name] for name in ("cap", "confidence", "broad_fraction") if name in options}
        return self.gistic or GisticSettings(**shared)

    def fewest_markers(self, from_probes: bool) -> int:
        """Segments that cnvcore makes are already judged by their noise, so by default they need fewer."""
        if self.parameters.min_markers is not None:
            return self.parameters.min_markers
        return LEAST_PROBES if from_probes else LEAST_MARKERS

    def record(self) -> dict[str, Any]:
        own = options_of(self)
        entries = {"method": self.parameters.method, "max_q": own.pop("max_q"), "seed": self.seed}
        entries |= {"options": options_of(self.parameters) | own, "parameters": asdict(self.parameters)}
        entries["artefact_parameters"] = asdict(self.artefacts)
        if self.gistic:
            flags = asdict(self.gistic)
            entries["gistic"] = {"join_below": flags.pop("join_below"), "layout": flags}
        return entries

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Settings":
        method, options, flags = METHODS[record["method"]], record["options"], record.get("gistic")
        gistic = GisticSettings(**flags["layout"], join_below=flags["join_below"]) if flags else None
        parameters = method(**_among(options, method()))
        return cls(parameters, record["seed"], gistic, max_q=record["max_q"], **_among(options, cls()))


@dataclass(frozen=True, slots=True)
class Outputs:
    """What is written besides the tables that every run has."""

    plots: bool = True
    exports: tuple[str, ...] = ()
    gene_tables: str = option(
        "auto",
        "Gene by sample tables; auto is tsv up to 2,000 samples, and none beyond.",
        choices=("auto", "tsv", "parquet", "none"),
    )
    gene_value: str = option("extreme", "The value of a gene that spans several segments.", choices=GENE_VALUES)

    def __post_init__(self) -> None:
        check_options(self)
        for name in self.exports:
            require_choice("an export", name, EXPORTS)


def _among(values: Mapping[str, Any], owner: object) -> dict[str, Any]:
    return {name: values[name] for name in options_of(owner) if name in values}
