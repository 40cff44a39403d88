# Measures the base and the pull request alternately on one machine. No baseline is stored, and a
# noisy machine affects both sides equally.
name: Performance, side by side

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - name: Check out the base beside it
        run: git worktree add "$RUNNER_TEMP/base" HEAD^1
      - uses: optrace-gate/optrace-gate@main
        with:
          baseline-cmd: cd "$RUNNER_TEMP/base" && ./profile.sh "$OPTRACE_OUT"
          current-cmd: ./profile.sh "$OPTRACE_OUT"
          time-budget: 15m
          timeout: 5m
