"""Writes a small residual network with random weights, so that the example needs no download."""

import argparse
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

BLOCKS = [f"block{i}" for i in range(6)]
CHANNELS = 32
CLASSES = 100


class Graph:
    """Collects nodes named like those that PyTorch exports: /block0/conv1/Conv."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self.random = np.random.default_rng(1)

    def weight(self, name: str, *shape: int) -> str:
        values = self.random.normal(scale=np.prod(shape[1:]) ** -0.5, size=shape)
        self.weights.append(numpy_helper.from_array(values.astype(np.float32), name))
        return name

    def node(self, scope: str, op_type: str, inputs: list[str], **attributes: Any) -> str:
        name = f"/{scope}/{op_type}"
        self.nodes.append(helper.make_node(op_type, inputs, [f"{name}_output"], name, **attributes))
        return f"{name}_output"

    def conv(self, scope: str, x: str, inputs: int, outputs: int, stride: int = 1) -> str:
        kernel = self.weight(f"{scope}.weight", outputs, inputs, 3, 3)
        return self.node(scope, "Conv", [x, kernel], pads=[1, 1, 1, 1], strides=[stride, stride])


def build(widened: str | None, factor: float) -> onnx.ModelProto:
    """Returns the model, with `factor` times the channels inside the block `widened`."""
    g = Graph()
    x = g.node("stem", "Relu", [g.conv("stem", "image", 3, CHANNELS, stride=2)])
    x = g.node("stem", "MaxPool", [x], kernel_shape=[2, 2], strides=[2, 2])
    for block in BLOCKS:
        inner = round(CHANNELS * factor) if block == widened else CHANNELS
        y = g.node(f"{block}/conv1", "Relu", [g.conv(f"{block}/conv1", x, CHANNELS, inner)])
        y = g.conv(f"{block}/conv2", y, inner, CHANNELS)
        x = g.node(block, "Relu", [g.node(block, "Add", [x, y])])
    x = g.node("head", "Flatten", [g.node("head", "GlobalAveragePool", [x])])
    x = g.node("head", "Gemm", [x, g.weight("head.weight", CLASSES, CHANNELS)], transB=1)
    scores = g.node("head", "Softmax", [x])

    image = helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, 128, 128])
    output = helper.make_tensor_value_info(scores, TensorProto.FLOAT, [1, CLASSES])
    graph = helper.make_graph(g.nodes, "example", [image], [output], g.weights)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", help="the .onnx file to write")
    parser.add_argument("--widen", choices=BLOCKS, help="make this block wider: a real regression")
    parser.add_argument("--factor", type=float, default=1.25, help="how many times as wide")
    args = parser.parse_args()
    onnx.save(build(args.widen, args.factor), args.out)


if __name__ == "__main__":
    main()
