"""false_alarms.py BINARY POOL: how often unchanged workloads fail or warn.

POOL is what `recorder/workloads.py --pool` wrote. A paired split takes consecutive rounds and gives one of each two to each side.
A stored split takes two stretches of rounds that do not overlap. Splits share rounds, so the shares are rough.
"""
import json
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

TRIALS = 20
Split = tuple[list[Path], list[Path]]


def draw(rounds: list[Path], runs: int, paired: bool, rng: random.Random) -> Split:
    if paired:
        start = rng.randrange(len(rounds) - 2 * runs + 1)
        pairs = [rng.sample(rounds[i:i + 2], 2) for i in range(start, start + 2 * runs, 2)]
        return [first for first, _ in pairs], [second for _, second in pairs]
    while True:
        a, b = (rng.randrange(len(rounds) - runs + 1) for _ in range(2))
        if abs(a - b) >= runs:
            return rounds[a:a + runs], rounds[b:b + runs]


def verdict(binary: str, paired: bool, split: Split) -> str:
    sides = [f"--{side}={path}" for side, paths in zip(("baseline", "current"), split) for path in paths]
    done = subprocess.run([binary, *sides, f"--paired={str(paired).lower()}", "--format=json"], capture_output=True, text=True, check=False)
    return str(json.loads(done.stdout)["verdict"])


def main(binary: str, pool: Path) -> None:
    workloads = [sorted(folder.glob("round-*"), key=lambda path: int(path.name.removeprefix("round-"))) for folder in sorted(pool.iterdir()) if folder.is_dir()]
    rng = random.Random(1)
    for runs, paired in ((6, True), (3, True), (6, False), (3, False), (1, False)):
        splits = [draw(rounds, runs, paired, rng) for rounds in workloads for _ in range(TRIALS)]
        with ThreadPoolExecutor(2) as threads:
            verdicts = Counter(threads.map(partial(verdict, binary, paired), splits))
        print(f"{runs} a side, {'paired' if paired else 'stored'}: of {len(splits)}, {verdicts['fail']} failed, {verdicts['warn']} warned, {verdicts['error']} were refused")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
