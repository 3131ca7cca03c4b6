"""What batches and count space save on Problem 1 in TV, as ratios of CPU time."""

import statistics
import time

import distpick as dp
from distpick.replication.experiments.instances import problem1


def cost(
    n: int, runs: int, distance: str = "tv", growth: float | None = None
) -> tuple[float, float]:
    """The median seconds and samples of a run."""
    instance = problem1(n, distance)
    # Without a budget, a long race would take batches whatever `growth` is.
    options = {"delta": 0.1, "method": "lucb", "growth": growth, "max_samples": 10**15}
    seconds, samples = [], []
    for seed in range(runs):
        start = time.process_time()
        result = dp.identify(instance.arms, **instance.goal, **options, rng=seed)
        seconds.append(time.process_time() - start)
        samples.append(result.total_samples)
    return statistics.median(seconds), statistics.median(samples)


if __name__ == "__main__":
    batched, single = cost(3, runs=15), cost(3, runs=1, growth=0)
    print(f"n = 3: the default is {single[0] / batched[0]:.0f} times faster than growth=0")
    for distance in ("tv", "ks"):
        small, large = cost(9, 15, distance), cost(64, 15, distance)
        print(
            f"{distance}: n = 64 takes {large[0] / small[0]:.1f} times the time of n = 9, "
            f"for {large[1] / small[1]:,.0f} times the samples"
        )
