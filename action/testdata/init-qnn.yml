name: optrace-gate

on:
  push:
    branches: ["1.0"]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

jobs:
  # Measures the base and the pull request alternately, so that a busy machine slows both alike.
  gate:
    if: github.event_name == 'pull_request'
    runs-on: [self-hosted, Windows, ARM64]
    permissions: {contents: read, pull-requests: write}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 2}
      - name: Check out the base
        run: git worktree add --force --detach "${{ runner.temp }}/base" HEAD~1
      - uses: optrace-gate/optrace-gate@main
        with:
          baseline-cmd: "optrace-gate record \"${{ runner.temp }}/base/models/my #1.onnx\" --shape ids=1x16 --shape \"ids=1,32\" --provider qnn"
          current-cmd: "optrace-gate record \"models/my #1.onnx\" --shape ids=1x16 --shape \"ids=1,32\" --provider qnn"

  # Adds each merged commit to the history.
  history:
    if: github.event_name == 'push'
    runs-on: [self-hosted, Windows, ARM64]
    permissions: {contents: write}
    steps:
      - uses: actions/checkout@v7
      - uses: optrace-gate/optrace-gate@main
        with:
          history: branch:perf-history
          current-cmd: "optrace-gate record \"models/my #1.onnx\" --shape ids=1x16 --shape \"ids=1,32\" --provider qnn"
