"""Profiles one run of a model with ONNX Runtime, for `optrace-gate record`.

The program that starts this script makes the decisions. The two exchange lines of JSON, whose
types are in protocol.go: a request, then the model's inputs, a plan, and the result.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
import sysconfig
from typing import Any

MARK = "optrace-gate-reply "  # providers and wrapper scripts print to standard output too
QNN = "QNNExecutionProvider"

Message = dict  # a JSON object


def send(**reply: Any) -> None:
    print(f"\n{MARK}{json.dumps(reply)}", flush=True)


def receive() -> Message:
    """Returns the next message, and exits if the caller has given up."""
    return json.loads(sys.stdin.buffer.readline() or sys.exit())


def peak_memory() -> int:
    """Returns the most memory that this process has had resident, in bytes."""
    if sys.platform == "win32":
        import ctypes

        counters = (ctypes.c_size_t * 9)()  # PROCESS_MEMORY_COUNTERS of a 64-bit process
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.psapi.GetProcessMemoryInfo(this_process, counters, ctypes.sizeof(counters))
        return counters[1]
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, getrusage would include the peak of the process that started this one.
    try:
        with open("/proc/self/status", "rb") as status:
            return next(1024 * int(line.split()[1]) for line in status if line.startswith(b"VmHWM:"))
    except (OSError, StopIteration):
        return 0


def load_qnn_plugin(ort: Any) -> Any:
    """Registers QNN from onnxruntime-qnn 2 or later, where it is a plugin. Returns that module, or None."""
    try:
        plugin = importlib.import_module("onnxruntime_qnn")
    except ModuleNotFoundError:
        return None
    ort.register_execution_provider_library(QNN, plugin.get_library_path())
    return plugin


def open_session(ort: Any, request: Message, plugin: Any) -> Any:
    options = ort.SessionOptions()
    options.enable_profiling = True
    options.profile_file_prefix = request["prefix"]
    options.intra_op_num_threads = request["threads"]
    provider, settings = request["providers"][0], request["options"]
    if plugin:
        if settings.get("backend_path") == os.path.basename(plugin.get_qnn_htp_path()):
            settings["backend_path"] = str(plugin.get_qnn_htp_path())
        options.add_provider_for_devices([d for d in ort.get_ep_devices() if d.ep_name == provider], settings)
        return ort.InferenceSession(request["model"], options)
    others = [name for name in request["providers"][1:] if name in ort.get_available_providers()]
    return ort.InferenceSession(request["model"], options, providers=[(provider, settings), *others])


def make_tensor(np: Any, spec: Message) -> Any:
    random, shape = np.random.RandomState(spec["seed"]), spec["shape"]  # its stream never changes
    if spec["fill"] == "fractions":
        values = random.random_sample(shape)
    elif spec["fill"] == "integers":
        values = random.randint(0, spec["value"], shape, dtype=np.int64)
    elif spec["fill"] == "positions":
        values = np.broadcast_to(spec["value"] + np.arange(shape[-1]), shape)
    else:
        values = np.full(shape, spec["value"])
    return np.array(values).astype(spec["type"], order="C")


def main() -> None:
    stage = "import"
    try:
        request = receive()
        ort, np = importlib.import_module("onnxruntime"), importlib.import_module("numpy")
        runtime = {"version": ort.__version__, "system": sysconfig.get_platform()}

        stage = "provider"
        provider, available = request["providers"][0], ort.get_available_providers()
        plugin = load_qnn_plugin(ort) if provider == QNN and provider not in available else None
        if plugin:
            available = [*available, *(device.ep_name for device in ort.get_ep_devices())]
        send(**runtime, providers=available, plugin=bool(plugin))
        if provider not in available:
            return

        stage = "load"
        session = open_session(ort, request, plugin)
        session.disable_fallback()  # otherwise a failed inference is repeated on the CPU
        inputs = [{"name": i.name, "type": i.type, "dims": i.shape} for i in session.get_inputs()]
        send(providers=session.get_providers(), inputs=inputs)

        stage, plan, peaks = "run", receive(), []
        for step in plan["passes"]:
            tensors = {spec["name"]: make_tensor(np, spec) for spec in step["tensors"]}
            for _ in range(step["inferences"]):
                session.run(None, tensors)
            peaks.append(peak_memory())
        send(profile=session.end_profiling(), peaks=peaks)
    except Exception as error:  # noqa: BLE001 - ONNX Runtime's errors have no narrower base; the caller explains them
        send(failed=stage, error=str(error) or type(error).__name__)


if __name__ == "__main__":
    main()
