name: Gate
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Go on only if the API is the mock
        run: '[[ $GITHUB_API_URL == http://127.0.0.1:* ]]'
      - uses: ./gate
        id: gate
        with:
          baseline: baseline.csv
          current: current.csv
          accept-label: perf-accepted
      - if: ${{ !cancelled() }}
        env:
          VERDICT: ${{ steps.gate.outputs.verdict }}
          ACCEPTED: ${{ steps.gate.outputs.accepted }}
          REGRESSED: ${{ steps.gate.outputs.regressed }}
          REPORT: ${{ steps.gate.outputs.json-path }}
        run: |
          grep -q "\"verdict\": \"$VERDICT\"" "$REPORT"
          echo "verdict=$VERDICT accepted=$ACCEPTED regressed=$REGRESSED"
