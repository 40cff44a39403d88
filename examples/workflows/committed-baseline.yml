# Gates each pull request on a baseline in the repository. Make the first one with:
#   optrace-gate baseline --out baselines/model.json traces/
name: Performance

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:

# One run at a time for each pull request, so that two cannot both start a comment.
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
        run: ./profile.sh traces/ # yours; a trace for each of several runs is best
      - uses: optrace-gate/optrace-gate@main
        if: ${{ !cancelled() }} # so that a failure to profile replaces an old pass in the comment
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
