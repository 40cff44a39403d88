"""Gates the example again and again, and counts the false alarms and the regressions caught."""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BLOCK = "block3"


@dataclass
class Trial:
    kind: str  # "unchanged" or "wider"
    verdict: str
    rounds: int
    blamed: list[str]  # the operators that regressed
    seconds: float
    load: float | None  # the system's one-minute load average, where it has one

    def caught(self) -> bool:
        return self.verdict == "fail" and any(f"/{BLOCK}/" in name for name in self.blamed)


def profile_command(model: Path) -> str:
    words = [sys.executable, str(HERE / "record.py"), str(model)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def gate(binary: str, models: Path, kind: str, keep: Path | None) -> Trial:
    command = [binary, "run", "--format", "json"]
    command += ["--baseline-cmd", profile_command(models / "unchanged.onnx")]
    command += ["--current-cmd", profile_command(models / f"{kind}.onnx")]
    if keep:
        command += ["--keep", str(keep), "--json", f"{keep}.json"]
    start = time.monotonic()
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    report = json.loads(done.stdout)
    blamed = [row["name"] for row in report["rows"] if row["kind"] == "operator" and row["status"] == "regressed"]
    load = os.getloadavg()[0] if hasattr(os, "getloadavg") else None
    return Trial(kind, report["verdict"], report["current"]["runs"], blamed, time.monotonic() - start, load)


def schedule(unchanged: int, wider: int) -> list[tuple[str, int]]:
    """Spreads both kinds over the whole time, so that they meet the same machine."""
    counts = {"unchanged": unchanged, "wider": wider}
    trials = [(kind, i + 1) for kind, count in counts.items() for i in range(count)]
    return sorted(trials, key=lambda trial: trial[1] / counts[trial[0]])


def summarise(trials: list[Trial]) -> None:
    for kind in dict.fromkeys(trial.kind for trial in trials):
        these = [trial for trial in trials if trial.kind == kind]
        verdicts = Counter(trial.verdict for trial in these)
        rounds = [trial.rounds for trial in these]
        print(f"{kind}: {len(these)} trials; {verdicts['pass']} pass, {verdicts['warn']} warn, {verdicts['fail']} fail")
        print(f"  rounds: median {statistics.median(rounds):g}, most {max(rounds)}")
        print(f"  seconds: median {statistics.median(trial.seconds for trial in these):.0f}")
        if kind == "wider":
            print(f"  failed and named {BLOCK}: {sum(trial.caught() for trial in these)}")
            print(f"  blamed another block too: {sum(any(BLOCK not in name for name in t.blamed) for t in these)}")
    if loads := [trial.load for trial in trials if trial.load is not None]:
        print(f"load average: {min(loads):.1f} to {max(loads):.1f}, median {statistics.median(loads):.1f}, on {os.cpu_count()} cores")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="optrace-gate")
    parser.add_argument("--unchanged", type=int, default=50, help="trials of the model against itself")
    parser.add_argument("--wider", type=int, default=20, help="trials with one block 25%% wider")
    parser.add_argument("--keep", type=Path, help="a directory for each trial's traces and report")
    args = parser.parse_args()

    trials = []
    with tempfile.TemporaryDirectory() as scratch:
        models = Path(scratch)
        make_model = [sys.executable, str(HERE / "make_model.py")]
        subprocess.run([*make_model, str(models / "unchanged.onnx")], check=True)
        subprocess.run([*make_model, str(models / "wider.onnx"), "--widen", BLOCK], check=True)
        for kind, number in schedule(args.unchanged, args.wider):
            keep = args.keep / f"{kind}-{number:02}" if args.keep else None
            trials.append(gate(args.binary, models, kind, keep))
            print(trials[-1], file=sys.stderr)
    summarise(trials)


if __name__ == "__main__":
    main()
