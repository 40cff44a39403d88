"""Records the real ONNX Runtime profiles in testdata/traces/onnxruntime.

Usage: python onnxruntime_profiles.py DIRECTORY   (needs onnxruntime, onnx and numpy)
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime as ort
from onnx import GraphProto, TensorProto, ValueInfoProto, helper, numpy_helper
from onnx.helper import make_node

SIDE = 128


def matrix(name: str) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [SIDE, SIDE])


def scalar(name: str, kind: int) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, [])


def weights(name: str, *shape: int) -> TensorProto:
    return numpy_helper.from_array(np.random.default_rng(1).random(shape, np.float32) / SIDE, name)


def convnet() -> GraphProto:
    """The optimiser fuses these nodes and adds its own, with _token_ names."""
    nodes = [
        make_node("Conv", ["x", "w1"], ["a"], "/stem/Conv", pads=[1, 1, 1, 1]),
        make_node("Relu", ["a"], ["b"], "/stem/Relu"),
        make_node("Softmax", ["b"], ["c"], "/gate/Softmax"),
        make_node("Conv", ["c", "w2"], ["y"], "/head/Conv", pads=[1, 1, 1, 1]),
    ]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 16, 32, 32]) for name in "xy")
    return helper.make_graph(nodes, "convnet", [x], [y], [weights("w1", 16, 16, 3, 3), weights("w2", 16, 16, 3, 3)])


def control_flow() -> GraphProto:
    """A Loop of three trips, then an If. The unnamed MatMul is node 0 both outside and inside."""
    body = helper.make_graph(
        [make_node("MatMul", ["v", "w"], ["m"]), make_node("Tanh", ["m"], ["next"], "/loop/Tanh")],
        "body",
        [scalar("i", TensorProto.INT64), scalar("go", TensorProto.BOOL), matrix("v")],
        [scalar("go", TensorProto.BOOL), matrix("next")],
    )
    branches = {
        f"{side}_branch": helper.make_graph([make_node(op, ["b"], [side], f"/{side}/{op}")], side, [], [matrix(side)])
        for side, op in (("then", "Sigmoid"), ("else", "Softmax"))
    }
    nodes = [
        make_node("MatMul", ["x", "w"], ["a"]),
        make_node("Loop", ["trips", "", "a"], ["b"], "/loop", body=body),
        make_node("If", ["odd"], ["y"], "/choose", **branches),
    ]
    constants = [weights("w", SIDE, SIDE), numpy_helper.from_array(np.array(3), "trips")]
    return helper.make_graph(nodes, "control", [matrix("x"), scalar("odd", TensorProto.BOOL)], [matrix("y")], constants)


def record(path: Path, graph: GraphProto, callers: int = 1, parallel: bool = False) -> None:
    options = ort.SessionOptions()
    options.enable_profiling, options.intra_op_num_threads = True, 1
    if parallel:
        options.execution_mode, options.inter_op_num_threads = ort.ExecutionMode.ORT_PARALLEL, 2
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    session = ort.InferenceSession(model.SerializeToString(), options)

    def infer(i: int) -> None:
        feed = {"x": np.ones(session.get_inputs()[0].shape, np.float32), "odd": np.array(i % 2 == 1)}
        session.run(None, {given.name: feed[given.name] for given in session.get_inputs()})

    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(infer, range(4)))
    os.replace(session.end_profiling(), path)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    record(folder / "convnet.json", convnet())
    record(folder / "control-flow.json", control_flow())
    record(folder / "two-callers.json", convnet(), callers=2)
    record(folder / "parallel-mode.json", control_flow(), parallel=True)
