"""Records ONNX Runtime sessions as an application would: what to feed them, and where their profiles go."""
import json
import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from architectures import HEAD_SIZE, HEADS


@dataclass(frozen=True)
class Step:
    """One inference. Steps with one label do comparable work."""
    label: str
    shape: tuple[int, ...]  # of input_ids or pixel_values
    past: int = 0  # tokens before this step
    cache: int | None = None  # the size of a fixed cache


@dataclass(frozen=True)
class Session:
    model: Callable[[], onnx.ModelProto]
    steps: Sequence[Step]
    prefix: str = "onnxruntime_profile_"  # ONNX Runtime's default; it may start with a directory
    level: str = "ORT_ENABLE_ALL"
    old_name: bool = False  # whether to drop the milliseconds from the file's name, which older releases do not write


def feed(names: list[str], step: Step) -> dict[str, np.ndarray]:
    rng, (batch, length) = np.random.default_rng(0), step.shape[:2]
    if names == ["pixel_values"]:
        return {"pixel_values": rng.standard_normal(step.shape, np.float32)}
    known = {
        "input_ids": rng.integers(3000, size=step.shape),
        "attention_mask": np.ones((batch, step.past + length), np.int64),
        "position_ids": np.arange(step.past, step.past + length)[None],
        "use_cache_branch": np.array([step.past > 0]),
    }
    cache = np.full((1, HEADS, step.cache or step.past, HEAD_SIZE), 0.01, np.float32)
    return {name: known.get(name, cache) for name in names}


def in_process(work: Callable[..., None], *args: Any) -> None:
    """Runs work in a process of its own. Forking saves importing ONNX Runtime each time."""
    process = multiprocessing.get_context("fork").Process(target=work, args=args)
    process.start()
    process.join()
    if process.exitcode:
        raise SystemExit(f"{work.__name__} exited with status {process.exitcode}")


def save_models(sessions: Sequence[Session], models: Path) -> None:
    for i, session in enumerate(sessions):
        onnx.save(session.model(), models / f"{i}.onnx")


def profile(sessions: Sequence[Session], models: Path, out: Path, names: Path) -> None:
    """Profiles the sessions one after another, and lists their files in names."""
    files: list[str] = []
    for i, session in enumerate(sessions):
        prefix = out / session.prefix
        prefix.parent.mkdir(parents=True, exist_ok=True)
        if files and session.old_name:
            time.sleep(1 - time.time() % 1)  # Two profiles from one second would have the same name.
        options = ort.SessionOptions()
        options.enable_profiling, options.profile_file_prefix = True, str(prefix)
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, session.level)
        runtime = ort.InferenceSession(models / f"{i}.onnx", options, providers=["CPUExecutionProvider"])
        inputs = [port.name for port in runtime.get_inputs()]
        for step in session.steps:
            runtime.run(None, feed(inputs, step))
        file = Path(runtime.end_profiling())
        files.append(str(file.rename(re.sub(r"_\d+\.json$", ".json", str(file))) if session.old_name else file))
    names.write_text(json.dumps(files))


class Application:
    """One build of an application, which opens its sessions in every run."""

    def __init__(self, sessions: Sequence[Session]) -> None:
        self.sessions, self.scratch = sessions, tempfile.TemporaryDirectory()
        self.models = Path(self.scratch.name)
        in_process(save_models, sessions, self.models)

    def record(self, out: Path) -> dict[str, float]:
        """Records one run into out, and returns the median microseconds of each label."""
        names, times = self.models / "profiles.json", dict[str, list[int]]()
        in_process(profile, self.sessions, self.models, out, names)
        for session, file in zip(self.sessions, json.loads(names.read_text())):
            runs = [json.loads(line.rstrip(",")) for line in Path(file).read_text().splitlines() if '"model_run"' in line]
            for step, run in zip(session.steps, runs, strict=True):
                times.setdefault(step.label, []).append(run["dur"])
        return {label: float(np.median(values)) for label, values in times.items()}
