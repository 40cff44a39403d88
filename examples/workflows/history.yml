# Adds each commit of main to a history on the branch perf-history, and judges pull requests against it.
# Only the job on main may write. This is the README's workflow.
on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
jobs:
  record:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions: {contents: write}
    steps:
      - uses: actions/checkout@v7
      - run: ./profile.sh traces/ # your profiler
      - uses: optrace-gate/optrace-gate@main
        with: {history: "branch:perf-history", machine: ci, current: traces/}
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: write}
    steps:
      - uses: actions/checkout@v7
      - run: ./profile.sh traces/
      - uses: optrace-gate/optrace-gate@main
        with:
          history: branch:perf-history
          machine: ci
          current: traces/
          on-missing-baseline: pass # until main has been measured
          accept-label: perf-accepted # lets an intended regression through
