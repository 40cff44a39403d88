# Adds each run on main to the baseline, which keeps the latest ten. Run it yourself with "afresh"
# after an accepted regression or a new model. The workflow must be allowed to push to main.
name: Refresh the baseline

on:
  push:
    branches: [main]
    paths-ignore: [baselines/**]
  workflow_dispatch:
    inputs:
      afresh:
        description: Discard the stored runs
        type: boolean

concurrency: refresh-baseline

permissions:
  contents: write

jobs:
  refresh:
    runs-on: ubuntu-latest # the kind of machine that the gate profiles on
    steps:
      - uses: actions/checkout@v7
        with:
          ref: main
      - name: Profile
        run: ./profile.sh traces/
      - uses: optrace-gate/optrace-gate@main
        with:
          current: traces/
          out: baselines/model.json
          append: ${{ !inputs.afresh }}
      - name: Commit
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git add baselines/model.json
          git diff --cached --quiet || git commit -m 'Refresh the performance baseline'
          git pull --rebase --autostash origin main
          git push origin HEAD:main
