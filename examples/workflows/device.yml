# Profiles on a self-hosted device and judges on Linux. The device needs neither Go nor a token that can write.
name: Performance on a device

on: pull_request

permissions:
  contents: read

jobs:
  profile:
    # A fork's pull request would run a stranger's code on the device.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, Windows, ARM64]
    steps:
      - uses: actions/checkout@v7
      - name: Profile
        shell: cmd
        run: python profile_model.py --out traces
      - uses: actions/upload-artifact@v7
        with:
          name: traces
          path: traces/
          if-no-files-found: error

  gate:
    needs: profile
    # A skipped job counts as a passed check. So this job always runs, and fails if there are no traces.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        continue-on-error: true
        with:
          name: traces
          path: ${{ runner.temp }}/traces
      - uses: optrace-gate/optrace-gate@main
        with:
          baseline: baselines/npu.json
          current: ${{ runner.temp }}/traces
          accept-label: perf-accepted # add the label, then re-run the job
