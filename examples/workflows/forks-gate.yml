# The required check for a repository that takes pull requests from forks. Their token cannot
# comment, so forks-comment.yml does that.
name: Performance gate

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Profile
        run: ./profile.sh traces/
      - uses: optrace-gate/optrace-gate@main
        with:
          baseline: baselines/model.json
          current: traces/
          accept-label: perf-accepted # add the label, then re-run the job
          comment: never
          json: report.json
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: performance-report
          path: report.json
