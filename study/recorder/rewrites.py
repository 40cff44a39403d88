"""Rewrites of a model by ONNX Runtime's own tools. They need sympy."""
import logging
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import onnx
from onnxruntime import quantization
from onnxruntime.transformers.float16 import convert_float_to_float16
from sessions import Step, feed


def quantized(quantize: Callable[..., None], model: onnx.ModelProto, **options: Any) -> onnx.ModelProto:
    logging.disable(logging.WARNING)  # The tools advise preprocessing on every call.
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch, "before.onnx"), Path(scratch, "after.onnx")
        onnx.save(model, before)
        quantize(before, after, **options)
        return onnx.load(after)


def dynamic_int8(model: onnx.ModelProto) -> onnx.ModelProto:
    convolves = any(node.op_type == "Conv" for node in model.graph.node)
    return quantized(quantization.quantize_dynamic, model, weight_type=quantization.QuantType.QUInt8 if convolves else quantization.QuantType.QInt8)


def static_int8(model: onnx.ModelProto, sample: Step) -> onnx.ModelProto:
    feeds = iter([feed([port.name for port in model.graph.input], sample)])
    reader = SimpleNamespace(get_next=lambda: next(feeds, None))
    return quantized(quantization.quantize_static, model, calibration_data_reader=reader, activation_type=quantization.QuantType.QUInt8)


def half_precision(model: onnx.ModelProto) -> onnx.ModelProto:
    return convert_float_to_float16(model, keep_io_types=True)


def renamed(model: onnx.ModelProto) -> onnx.ModelProto:
    """Names nodes and their outputs as torch.export does: node_MatMul_12 and val_12."""
    values = {node.output[0]: f"val_{i}" for i, node in enumerate(model.graph.node)}
    for i, node in enumerate(model.graph.node):
        node.name, node.output[0] = f"node_{node.op_type}_{i}", f"val_{i}"
        node.input[:] = [values.get(name, name) for name in node.input]
    for port in model.graph.output:
        port.name = values[port.name]
    return model
