"""Run the benchmarks in one process, so that every ratio is against the same run of the peers.

python -m benchmarks                 all of them
python -m benchmarks NAME[.PART]...  such as main_job, or methods.quality
"""

import sys
from importlib import import_module

from benchmarks.harness import Unavailable

NAMES = ["main_job", "accuracy", "methods", "parsed", "substitutes", "vocabulary", "growth"]
NAMES += ["explorer", "wordnet", "wsd", "wsd_tuning", "teaching", "cascade", "rules"]
NAMES += [
    "documents",
    "languages",
    "change",
    "translations",
    "hyperlex_tuning",
    "workbench",
    "paths",
]


def main(asked):
    for choice in asked or NAMES:
        name, _, part = choice.partition(".")
        if name not in NAMES:
            sys.exit(f"There is no benchmark {name!r}. They are: {', '.join(NAMES)}.")
        try:
            getattr(import_module(f"benchmarks.{name}"), part or "main")()
        except Unavailable as reason:
            print(f"\nThe rest of {choice} is not run. {reason}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
