# Posts the report of forks-gate.yml. It works once it is on the default branch. It has a token
# that can write, so it must never check out or run the pull request's code.
name: Performance comment

on:
  workflow_run:
    workflows: [Performance gate]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        continue-on-error: true # if there is no report, the next step says so in place of an old pass
        with:
          name: performance-report
          path: ${{ runner.temp }}/report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: optrace-gate/optrace-gate@main
        with:
          reports: ${{ runner.temp }}/report
