"""Judges `cnvcore scan` on the autosomes of TCGA's arrays, and writes large cohorts from them.

python -m benchmarks.scoreboard MEASURE [--only COHORT ...] [-- OPTIONS OF THE SCAN]

docs/benchmarks.md defines each figure, and describes the folder that CNVCORE_DATA must name. The exit status is 1 if
a figure misses its goal. Goals are for all the cohorts together.
"""

import sys

from benchmarks.measures.calibration import large_null, null, planted
from benchmarks.measures.drivers import drivers
from benchmarks.measures.enlarging import enlarge
from benchmarks.measures.judging import common_parser, judge

MEASURES = {
    "drivers": lambda trial, _: drivers(trial),
    "null": lambda trial, given: null(trial, given.repeats, given.seed),
    "large-null": lambda trial, given: large_null(trial, given.samples, given.repeats, given.seed),
    "planted": lambda trial, given: planted(trial, given.repeats, given.seed),
    "enlarge": lambda trial, given: enlarge(trial, given.samples, given.output, given.seed),
}
FLOORS = {"pinpointed": 2, "shortlisted": 2, "core": 1.3, "first.shortlisted": 1.5, "found": 0.8, "held": 0.9}
CEILINGS = {"null.excess_in_se": 2, "genes": 5, "false": 0.1}


def main():
    parser = common_parser(__doc__, MEASURES)
    parser.add_argument("--samples", type=int, default=10_000, help="enlarge and large-null: how many tumours")
    parser.add_argument("--output", default="enlarged.seg", help="enlarge: the file to write")
    return judge(parser, MEASURES, FLOORS, CEILINGS)


if __name__ == "__main__":
    sys.exit(main())
