"""Profiles a model with ONNX Runtime and writes the trace into the directory OPTRACE_OUT."""

import argparse
import os

import numpy as np
import onnxruntime as ort


def record(model: str, inferences: int, directory: str) -> str:
    """Runs the model on fixed random inputs, and returns the path of the trace."""
    options = ort.SessionOptions()
    options.enable_profiling = True
    options.profile_file_prefix = os.path.join(directory, "profile")
    # With several threads, each operator waits for whichever core is busiest.
    options.intra_op_num_threads = 1
    # The level above this one renames convolutions after the CPU's own memory layout.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    session = ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    random = np.random.default_rng(1)
    inputs = {i.name: random.standard_normal(i.shape, dtype=np.float32) for i in session.get_inputs()}
    for _ in range(inferences):
        session.run(None, inputs)
    return session.end_profiling()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="an .onnx file whose inputs are float tensors of fixed shape")
    parser.add_argument("--inferences", type=int, default=30)
    args = parser.parse_args()
    print(record(args.model, args.inferences, os.environ.get("OPTRACE_OUT", ".")))


if __name__ == "__main__":
    main()
