"""Writes the tiny synthetic models in testdata/models, on which `optrace-gate record` is tested.

    python testdata/record/onnx_models.py testdata/models
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper, parser

HEADER = '<ir_version: 8, opset_import: ["": 17]>'

# Each model is a graph in ONNX's text syntax, and the shapes of its weights.
MODELS: dict[str, tuple[str, dict[str, tuple[int, ...]]]] = {
    # Its vocabulary has 7 tokens, and it has one token type and 64 positions.
    "encoder": (
        """encoder (int64[batch, sequence] input_ids, int64[batch, sequence] token_type_ids,
                    int64[batch, sequence] position_ids, bool[rows, columns] attention_mask) => (float[batch, sequence, 8] y) {
            tokens = Gather(token_table, input_ids)
            types = Gather(type_table, token_type_ids)
            positions = Gather(position_table, position_ids)
            embedded = Sum(tokens, types, positions)
            mask = Cast<to = 1>(attention_mask)
            axes = Constant<value = int64[1] {2}>()
            column = Unsqueeze(mask, axes)
            masked = Mul(embedded, column)
            y = MatMul(masked, projection)
        }""",
        {"token_table": (7, 8), "type_table": (1, 8), "position_table": (64, 8), "projection": (8, 8)},
    ),
    # Its output, and so the memory that it needs, grows with the square of its input.
    "outer": (
        """outer (float[n, 1] x) => (float[n, n] y) {
            row = Transpose(x)
            y = MatMul(x, row)
        }""",
        {},
    ),
    # The same with a fixed input.
    "outer-fixed": ("outer (float[40, 1] x) => (float[40, 40] y) { row = Transpose(x) y = MatMul(x, row) }", {}),
    # Its weights are in a file of their own.
    "external": ("external (float[1, 8] x) => (float[1, 8] y) { h = MatMul(x, a) y = MatMul(h, b) }", {"a": (8, 8), "b": (8, 8)}),
    "sequence": ("sequence (seq(float[2]) parts) => (float[n] y) { y = ConcatFromSequence<axis = 0>(parts) }", {}),
}


def main() -> None:
    random = np.random.default_rng(1)
    for name, (graph, weights) in MODELS.items():
        model = parser.parse_model(HEADER + graph)
        for node in model.graph.node:
            node.name = f"/{node.output[0]}/{node.op_type}"
        for weight, shape in weights.items():
            model.graph.initializer.append(numpy_helper.from_array(random.random(shape, dtype=np.float32), weight))
        path, weights_file = Path(sys.argv[1]) / f"{name}.onnx", f"{name}.weights"
        path.with_name(weights_file).unlink(missing_ok=True)  # onnx would append to it
        onnx.save(model, path, save_as_external_data=name == "external", location=weights_file, size_threshold=0)


if __name__ == "__main__":
    main()
