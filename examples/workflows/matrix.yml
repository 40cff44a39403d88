# Judges several models and posts one comment for all. For a comment per model, drop `comment: never`
# and the last job, and give the first job `pull-requests: write`.
name: Performance of each model

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    strategy:
      fail-fast: false
      matrix:
        model: [encoder, decoder]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Profile
        run: ./profile.sh traces/ ${{ matrix.model }}
      - uses: optrace-gate/optrace-gate@main
        if: ${{ !cancelled() }} # so that a model that could not be profiled has a report too
        with:
          baseline: baselines/${{ matrix.model }}.json
          current: traces/
          accept-label: perf-accepted # add the label, then re-run the job
          comment: never
          comment-key: ${{ matrix.model }} # names this report in the combined comment
          json: report.json
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report-${{ matrix.model }}
          path: report.json

  comment:
    needs: gate
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: report-*
          path: reports
      - uses: optrace-gate/optrace-gate@main
        with:
          reports: reports/
