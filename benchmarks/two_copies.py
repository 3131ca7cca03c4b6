"""How often `distpick run` certifies one of two copies of a real command, by median wall time.

With epsilon = 0 each copy may be certified with probability delta, so 2·delta is allowed.
Usage: python benchmarks/two_copies.py [RACES]
"""

import json
import sys

from click.testing import CliRunner
from scipy import stats

from distpick.cli import main

RACE = ["run", "true", "true", "--minimize=median", "--max-samples=200", "--json"]
SETTINGS = [["--delta=0.05"], ["--delta=0.25"], ["--delta=0.05", "--epsilon=0.001"]]

if __name__ == "__main__":
    races = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for options in SETTINGS:
        results = [
            json.loads(CliRunner().invoke(main, RACE + options).stdout) for _ in range(races)
        ]
        certified = sum(result["status"] == "certified" for result in results)
        low, high = stats.binomtest(certified, races).proportion_ci()
        print(
            f"{' '.join(options)}: {certified} of {races} races certified "
            f"(95% interval {low:.1%} to {high:.1%})",
            flush=True,
        )
