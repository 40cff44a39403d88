# Gates each pull request on a baseline in the repository. Make the first one with:
#   optrace-gate baseline --out baselines/model.json traces/
name: Performance

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:

# One run at a time for each pull request, so that two runs cannot each create a comment.
concurrency: performance-${{ github.ref }}

permissions:
  contents: read
  pull-requests: write

jobs:
  gate:
    runs-on: ubuntu-latest # the kind of machine that recorded the baseline
    steps:
      - uses: actions/checkout@v7
      - name: Profile
        run: ./profile.sh traces/ # your script; ideally it does several runs and writes a trace for each
      - uses: optrace-gate/optrace-gate@main
        if: ${{ !cancelled() }} # run even if profiling failed, so that the comment does not keep an old pass
        with:
          baseline: baselines/model.json
          current: traces/
          accept-label: perf-accepted
          html: report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: performance
          path: |
            report.html
            traces/
