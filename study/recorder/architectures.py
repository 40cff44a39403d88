"""Small models with random weights, named as PyTorch's exporter names them, for workloads.py."""
from collections import Counter
from typing import Any

import numpy as np
import onnx
from models import Graph
from onnx import TensorProto, helper

FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
HEADS, HEAD_SIZE, LAYERS, VOCABULARY = 4, 64, 2, 8000  # of the decoder
Ports = dict[str, tuple[int, Any]]  # element type and shape, by name


def declare(ports: Ports) -> list[onnx.ValueInfoProto]:
    return [helper.make_tensor_value_info(name, kind, shape) for name, (kind, shape) in ports.items()]


class Export(Graph):
    """A graph that numbers the repeats of an operator in a module: Mul, Mul_1."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: Counter[str] = Counter()

    def op(self, kind: str, path: str, *inputs: str, **attrs: Any) -> str:
        name = f"{path}/{kind}"
        self.seen[name] += 1
        if self.seen[name] > 1:
            name += f"_{self.seen[name] - 1}"
        self.nodes.append(helper.make_node(kind, list(inputs), [name + "_output_0"], name, **attrs))
        return name + "_output_0"

    def literal(self, value: Any) -> str:
        array = np.array(value)
        return self.const(f"constant.{len(self.weights)}", array.astype(np.float32) if array.dtype == float else array)

    def project(self, path: str, x: str, cin: int, cout: int) -> str:
        return self.op("MatMul", path, x, self.weight(path + ".weight", cin, cout))

    def silu(self, path: str, x: str) -> str:
        return self.op("Mul", path, x, self.op("Sigmoid", path, x))

    def layer_norm(self, path: str, x: str, size: int) -> str:
        return self.op("LayerNormalization", path, x, self.weight(path + ".weight", size), self.weight(path + ".bias", size))

    def rms_norm(self, path: str, x: str, size: int) -> str:
        mean = self.op("ReduceMean", path, self.op("Pow", path, x, self.literal(2.0)), axes=[-1])
        root = self.op("Sqrt", path, self.op("Add", path, mean, self.literal(1e-6)))
        return self.op("Mul", path, self.op("Div", path, x, root), self.weight(path + ".weight", size))

    def extent(self, path: str, x: str, axis: int) -> str:
        size = self.op("Gather", path, self.op("Shape", path, x), self.literal(axis))
        return self.op("Unsqueeze", path, size, self.literal([0]))

    def mask_bias(self, path: str, mask: str) -> str:
        keep = self.op("Cast", path, self.op("Unsqueeze", path, mask, self.literal([1, 2])), to=FLOAT)
        return self.op("Mul", path, self.op("Sub", path, self.literal(1.0), keep), self.literal(-20.0))

    def compress(self, path: str, x: str, axis: int, size: int, start: int, rank: int) -> str:
        """Passes the positions from start on through two projections, so that shorter inputs cost nothing."""
        head, tail = (self.op("Slice", path, x, self.literal([a]), self.literal([b]), self.literal([axis]))
                      for a, b in [(0, start), (start, 1 << 30)])
        tail = self.project(path + "/down", self.project(path + "/up", tail, size, rank), rank, size)
        return self.op("Concat", path, head, tail, axis=axis)

    def finish(self, inputs: Ports, outputs: list[str]) -> onnx.ModelProto:
        graph = helper.make_graph(self.nodes, "main_graph", declare(inputs), declare(dict.fromkeys(outputs, (FLOAT, None))), self.weights)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)


def decoder(past: bool = True, inner: int = 512, all_logits: bool = False, broadcast_scores: bool = False,
            compress: tuple[int, int] | None = None, fixed_cache: bool = False) -> onnx.ModelProto:
    """A Llama-like decoder. compress is the first position and the rank of a projection of the cached keys."""
    g, d = Export(), HEADS * HEAD_SIZE
    inputs: Ports = {"input_ids": (INT64, [1, "sequence"]), "attention_mask": (INT64, [1, "total"]), "position_ids": (INT64, [1, "sequence"])}
    x = g.op("Gather", "/model/embed_tokens", g.weight("embed_tokens", VOCABULARY, d), "input_ids")
    x = g.op("Add", "/model", x, g.op("Gather", "/model/embed_positions", g.weight("embed_positions", 512, d), "position_ids"))
    mask = "attention_mask"
    if fixed_cache:
        room = g.op("Add", "/model", g.extent("/model", "past_key_values.0.key", 2), g.extent("/model", "input_ids", 1))
        missing = g.op("Sub", "/model", room, g.extent("/model", mask, 1))
        mask = g.op("Pad", "/model", mask, g.op("Concat", "/model", g.literal([0, 0, 0]), missing, axis=0))
    bias, presents = g.mask_bias("/model", mask), []
    for i in range(LAYERS):
        layer = f"/model/layers.{i}"
        p, y = layer + "/self_attn", g.rms_norm(layer + "/input_layernorm", x, d)
        split = g.op("Concat", p, g.extent(p, y, 0), g.extent(p, y, 1), g.literal([HEADS, HEAD_SIZE]), axis=0)
        heads = {n: g.op("Transpose", p, g.op("Reshape", p, g.project(f"{p}/{n[0]}_proj", y, d, d), split), perm=[0, 2, 1, 3])
                 for n in ("query", "key", "value")}
        for n in ("key", "value"):
            if past:
                cached = f"past_key_values.{i}.{n}"
                inputs[cached] = (FLOAT, [1, HEADS, "past", HEAD_SIZE])
                if compress and n == "key":
                    cached = g.compress(p + "/cache", cached, 2, HEAD_SIZE, *compress)
                heads[n] = g.op("Concat", p, cached, heads[n], axis=2)
            presents.append(heads[n])
        if broadcast_scores:
            query, key = (g.op("Unsqueeze", p, heads[n], g.literal([axis])) for n, axis in [("query", 3), ("key", 2)])
            y = g.op("ReduceSum", p, g.op("Mul", p, query, key), g.literal([4]), keepdims=0)
        else:
            y = g.op("MatMul", p, heads["query"], g.op("Transpose", p, heads["key"], perm=[0, 1, 3, 2]))
        y = g.op("Softmax", p, g.op("Add", p, g.op("Div", p, y, g.literal(8.0)), bias))
        y = g.op("Transpose", p, g.op("MatMul", p + "/context", y, heads["value"]), perm=[0, 2, 1, 3])
        x = g.op("Add", layer, x, g.project(p + "/o_proj", g.op("Reshape", p, y, g.literal([0, 0, d])), d, d))
        p, y = layer + "/mlp", g.rms_norm(layer + "/post_attention_layernorm", x, d)
        y = g.op("Mul", p, g.silu(p + "/act_fn", g.project(p + "/gate_proj", y, d, inner)), g.project(p + "/up_proj", y, d, inner))
        x = g.op("Add", layer, x, g.project(p + "/down_proj", y, inner, d))
    x = g.rms_norm("/model/norm", x, d)
    if not all_logits:
        x = g.op("Slice", "", x, g.literal([-1]), g.literal([1 << 30]), g.literal([1]))
    return g.finish(inputs, [g.project("/lm_head", x, d, VOCABULARY), *presents])


def merged_decoder(inner: int = 512) -> onnx.ModelProto:
    """Both decoders under one If, as Optimum merges them. inner is the width of the branch with a cache."""
    g, branches, cached = Export(), {}, decoder(inner=inner)
    for name, model in {"then_branch": cached, "else_branch": decoder(past=False)}.items():
        branches[name] = helper.make_graph(model.graph.node, name, [], model.graph.output, model.graph.initializer)
    outputs = ["logits"] + [f"present.{i}.{n}" for i in range(LAYERS) for n in ("key", "value")]
    g.nodes.append(helper.make_node("If", ["use_cache_branch"], outputs, "optimum::if", **branches))
    merged = g.finish({"use_cache_branch": (TensorProto.BOOL, [1])}, outputs)
    merged.graph.input.extend(cached.graph.input)
    return merged


def tagger(d: int = 128, layers: int = 2, wide_attention: int | None = None, compress: tuple[int, int] | None = None) -> onnx.ModelProto:
    """A DistilBERT-like encoder that labels each token. The layer wide_attention has six times as many heads."""
    g = Export()
    x = g.op("Gather", "/embeddings/word_embeddings", g.weight("word_embeddings", 3000, d), "input_ids")
    x, bias = g.layer_norm("/embeddings/LayerNorm", x, d), g.mask_bias("/transformer", "attention_mask")
    for i in range(layers):
        layer = f"/transformer/layer.{i}"
        p, width = layer + "/attention", d * (6 if i == wide_attention else 1)
        q, k, v = (g.op("Transpose", p, g.op("Reshape", p, g.linear(f"{p}/{n}_lin", x, d, width), g.literal([0, 0, -1, 32])), perm=perm)
                   for n, perm in [("q", [0, 2, 1, 3]), ("k", [0, 2, 3, 1]), ("v", [0, 2, 1, 3])])
        y = g.op("MatMul", p, g.op("Softmax", p, g.op("Add", p, g.op("MatMul", p, q, k), bias)), v)
        y = g.op("Reshape", p, g.op("Transpose", p, y, perm=[0, 2, 1, 3]), g.literal([0, 0, width]))
        x = g.layer_norm(layer + "/sa_layer_norm", g.op("Add", layer, x, g.linear(p + "/out_lin", y, width, d)), d)
        p = layer + "/ffn"
        y = g.linear(p + "/lin1", x, d, 3 * d)
        gate = g.op("Add", p, g.op("Erf", p, g.op("Div", p, y, g.literal(2 ** 0.5))), g.literal(1.0))
        y = g.linear(p + "/lin2", g.op("Mul", p, g.op("Mul", p, y, gate), g.literal(0.5)), 3 * d, d)
        x = g.layer_norm(layer + "/output_layer_norm", g.op("Add", layer, x, y), d)
    if compress:
        x = g.compress("/long_range", x, 1, d, *compress)
    tokens = (INT64, ["batch", "sequence"])
    return g.finish({"input_ids": tokens, "attention_mask": tokens}, [g.linear("/classifier", x, d, 9)])


IMAGE: Ports = {"pixel_values": (FLOAT, ["batch", 3, "height", "width"])}


def darknet(wide_stage: int | None = None, upsample: int = 1) -> onnx.ModelProto:
    """A CSP classifier. upsample enlarges the first feature map and pools it again, which adds no weights."""
    g, cin = Export(), 16

    def unit(path: str, x: str, cin: int, cout: int, k: int, stride: int = 1) -> str:
        return g.silu(path + "/act", g.conv(path + "/conv", x, cin, cout, k, stride))

    x = unit("/backbone/stem", "pixel_values", 3, cin, 3, 2)
    x = g.op("Resize", "/backbone/smooth", x, "", g.literal([1.0, 1.0, upsample + 1.0, upsample + 1.0]))
    x = g.op("MaxPool", "/backbone/smooth", x, kernel_shape=[upsample + 1] * 2, strides=[upsample + 1] * 2)
    for stage, cout in enumerate([48, 96, 160], 2):
        p, half = f"/backbone/dark{stage}", cout // 2
        mid = half * (10 if stage == wide_stage else 1)
        x = unit(p + "/down", x, cin, cout, 3, 2)
        y = unit(p + "/m/cv2", unit(p + "/m/cv1", unit(p + "/cv1", x, cout, half, 1), half, mid, 3), mid, half, 3)
        x, cin = g.op("Concat", p, y, unit(p + "/cv2", x, cout, half, 1), axis=1), cout
    return g.finish(IMAGE, [g.linear("/fc", g.op("Flatten", "", g.op("GlobalAveragePool", "/pool", x)), cin, 37)])


def vgg() -> onnx.ModelProto:
    """A plain stack of convolutions, with the inputs and outputs of darknet."""
    g, x, cin = Export(), "pixel_values", 3
    for i, cout in enumerate([16, 32, 64, 64, 128]):
        x = g.op("Relu", f"/features/features.{3 * i + 1}", g.conv(f"/features/features.{3 * i}", x, cin, cout, 3))
        x, cin = g.op("MaxPool", f"/features/features.{3 * i + 2}", x, kernel_shape=[2, 2], strides=[2, 2]), cout
    return g.finish(IMAGE, [g.linear("/classifier", g.op("Flatten", "", g.op("GlobalAveragePool", "/avgpool", x)), cin, 37)])


def mixer() -> onnx.ModelProto:
    """A residual MLP over patches, with the inputs and outputs of darknet."""
    g, d = Export(), 192
    x = g.op("Conv", "/patch_embed", "pixel_values", g.weight("patch_embed", d, 3, 16, 16), strides=[16, 16])
    x = g.op("Transpose", "/patch_embed", g.op("Reshape", "/patch_embed", x, g.literal([0, d, -1])), perm=[0, 2, 1])
    for i in range(3):
        p = f"/blocks/blocks.{i}"
        y = g.op("Tanh", p + "/mlp", g.linear(p + "/mlp/fc1", g.layer_norm(p + "/norm", x, d), d, 3 * d))
        x = g.op("Add", p, x, g.linear(p + "/mlp/fc2", y, 3 * d, d))
    return g.finish(IMAGE, [g.linear("/head", g.op("ReduceMean", "", x, axes=[1], keepdims=0), d, 37)])


def ranker(items: int = 4000, width: int = 512) -> onnx.ModelProto:
    """A recommender: a table of items and a tower of matrix products."""
    g, cin = Export(), 128
    x = g.op("Gather", "/item_table", g.weight("item_table", items, cin), "input_ids")
    for i in range(4):
        x, cin = g.op("Relu", f"/tower/tower.{2 * i + 1}", g.linear(f"/tower/tower.{2 * i}", x, cin, width)), width
    return g.finish({"input_ids": (INT64, ["batch", "items"])}, [g.op("Sigmoid", "", g.linear("/score", x, cin, 1))])
