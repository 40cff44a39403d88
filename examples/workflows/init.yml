name: optrace-gate

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

jobs:
  # Measures the base and the pull request alternately, so that a busy machine slows both alike.
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: write}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 2}
      - name: Check out the base
        run: git worktree add --force --detach "${{ runner.temp }}/base" HEAD~1
      - name: Install ONNX Runtime
        if: runner.environment != 'self-hosted'
        shell: bash
        env: {PIP_BREAK_SYSTEM_PACKAGES: "1"}
        run: python3 -c 'import onnxruntime' 2>/dev/null || python3 -m pip install onnxruntime
      - uses: optrace-gate/optrace-gate@main
        with:
          baseline-cmd: optrace-gate record "${{ runner.temp }}/base/models/model.onnx"
          current-cmd: optrace-gate record models/model.onnx

  # Adds each merged commit to the history.
  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions: {contents: write}
    steps:
      - uses: actions/checkout@v7
      - name: Install ONNX Runtime
        if: runner.environment != 'self-hosted'
        shell: bash
        env: {PIP_BREAK_SYSTEM_PACKAGES: "1"}
        run: python3 -c 'import onnxruntime' 2>/dev/null || python3 -m pip install onnxruntime
      - uses: optrace-gate/optrace-gate@main
        with:
          history: branch:perf-history
          current-cmd: optrace-gate record models/model.onnx
