"""`distpick compare` on a long table, beside a process that only reads it with pandas."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

COMPARE = "from distpick.cli import main; main()"
READ = "import sys, pandas; pandas.read_csv(sys.argv[1])"
REWARDS = ["p95", "mean --bounds 0 10000", "worst10 --bounds 0 10000"]
REPEATS = 5


def write_table(path: Path, rows: int) -> None:
    """Five arms of latencies, with nearly all values distinct."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("arm,value\n")
        for _ in range(rows // 100_000):
            arms = rng.integers(5, size=100_000)
            values = rng.lognormal(3 + 0.1 * arms, 0.5).round(6)
            table = pd.DataFrame({"arm": np.char.add("config-", arms.astype(str)), "value": values})
            table.to_csv(file, header=False, index=False)


def cost(code: str, *arguments: str) -> tuple[float, float]:
    """The CPU seconds and the peak memory of one whole process."""
    process = subprocess.Popen([sys.executable, "-c", code, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if (code := os.waitstatus_to_exitcode(status)) not in (0, 3):
        raise SystemExit(f"{arguments} ended with status {code}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def compare(path: Path, reward: str) -> tuple[float, float]:
    return cost(COMPARE, "compare", str(path), "--minimize", *reward.split())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        million, ten_million = Path(folder, "million.csv"), Path(folder, "ten-million.csv")
        write_table(million, 10**6)
        write_table(ten_million, 10**7)
        for reward in REWARDS:
            pairs = [(compare(million, reward), cost(READ, str(million))) for _ in range(REPEATS)]
            to_pandas = statistics.median(ours[0] / theirs[0] for ours, theirs in pairs)
            small = np.median([ours for ours, _ in pairs], axis=0)
            time, memory = compare(ten_million, reward) / small
            print(
                f"{reward.split()[0]}: a million rows take {to_pandas:.1f} times pandas. "
                f"Ten million take {time:.1f} times that time, and {memory:.1f} times the memory."
            )
