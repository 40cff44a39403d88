"""Gives a real ONNX Runtime a synthetic QNN provider, which runs on the CPU and writes made-up times.

Python loads this file from PYTHONPATH. FAKE_QNN says how the provider behaves: works, plugin (as in
onnxruntime-qnn 2), no-device (that plugin without an NPU), partly, no-start,
no-node or crash. Its options are saved in options.json.
"""

import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import onnxruntime as ort

QNN, CPU = "QNNExecutionProvider", "CPUExecutionProvider"
MODE = os.environ["FAKE_QNN"]
HEADER = "Msg Timestamp,Message,Time,Unit of Measurement,Timing Source,Event Level,Event Identifier\n"
INFERENCE = """\
0,BACKEND,{total}000,CYCLES,BACKEND,ROOT,Accelerator (execute) time (cycles)
0,NODE,{conv}000,CYCLES,BACKEND,SUB-EVENT,/stem/Conv:OpId_2 (cycles)
0,NODE,100000,CYCLES,BACKEND,SUB-EVENT,/head/Gemm:OpId_3 (cycles)
0,BACKEND,{total},US,BACKEND,ROOT,Accelerator (execute) time
0,EXECUTE,{call},US,BACKEND,ROOT,QNN (execute) time
"""
RealSession = ort.InferenceSession
plugin_devices: list[Any] = []
plugin_options: dict[str, str] = {}


class Session:
    def __init__(self, model: str, options: Any, providers: Any = None) -> None:
        self.options = providers[0][1] if providers else plugin_options
        Path("options.json").write_text(json.dumps(self.options, sort_keys=True))
        if MODE == "crash":
            print("the driver gave up", file=sys.stderr, flush=True)
            os._exit(77)
        if MODE == "no-start":
            print("EP Error: unable to load the backend")
        self.real = RealSession(model, options, providers=[CPU])
        self.get_inputs, self.disable_fallback = self.real.get_inputs, self.real.disable_fallback

    def get_providers(self) -> list[str]:
        return [CPU] if MODE == "no-start" else [QNN, CPU]

    def run(self, outputs: None, inputs: Any) -> None:
        self.real.run(outputs, inputs)
        conv = int(os.environ.get("FAKE_CYCLES", "300"))
        with open(self.options["profiling_file_path"], "a") as times:
            times.write(("" if times.tell() else HEADER) + INFERENCE.format(conv=conv, total=conv + 100, call=conv + 200))

    def end_profiling(self) -> str:
        profile = Path(self.real.end_profiling())
        stays = {"no-node": "", "partly": "/tokens/Gather"}.get(MODE, "no node")
        lines = profile.read_text().splitlines(keepends=True)
        profile.write_text("".join(line if stays in line else line.replace(CPU, QNN) for line in lines))
        return str(profile)


ort.InferenceSession = Session
if MODE in ("plugin", "no-device"):
    plugin: Any = SimpleNamespace(
        get_library_path=lambda: "plugin",
        get_qnn_htp_path=lambda: os.path.join("wheel", "QnnHtp.dll" if os.name == "nt" else "libQnnHtp.so"),
    )
    sys.modules["onnxruntime_qnn"] = plugin
    ort.register_execution_provider_library = lambda name, _: plugin_devices.append(SimpleNamespace(ep_name=name))
    ort.get_ep_devices = lambda: plugin_devices if MODE == "plugin" else []
    ort.SessionOptions.add_provider_for_devices = lambda _, devices, options: plugin_options.update(options if devices else {})
else:
    ort.get_available_providers = lambda: [QNN, CPU]
