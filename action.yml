name: optrace-gate
description: Fail a pull request that makes an ML model's operators slower, and say which ones in a comment.
branding:
  icon: activity
  color: blue

# The inputs have no defaults here, since an input is a flag and a flag beats the config.
inputs:
  baseline:
    description: The traces or saved baseline to judge against. A file, a directory or a glob on each line.
  current:
    description: The traces to judge. A file, a directory or a glob on each line.
  on-missing-baseline:
    description: "With pass, a first run gets through with a warning. If unset: fail."
  baseline-ref:
    description: "The git revision to read the baseline and config from, or none. If unset: auto, the pull request's base commit."
  config:
    description: "The config file. If unset: .optrace-gate.yml, if present."
  baseline-cmd:
    description: The command that profiles the baseline into $OPTRACE_OUT.
  current-cmd:
    description: The command that profiles the current model into $OPTRACE_OUT. With it, the Action measures both sides in turn.
  runs:
    description: "Rounds to start with. If unset: 6."
  max-runs:
    description: "Rounds to go up to while a row is unsure. If unset: 16."
  time-budget:
    description: Add no rounds beyond this much time, such as 10m.
  cooldown:
    description: The pause between two commands, such as 5s.
  timeout:
    description: End a command, and all that it started, after this long.
  keep:
    description: Keep the traces in this directory.
  out:
    description: Save the current traces as this baseline file, instead of judging them.
  append:
    description: With out, true adds to the stored runs instead of starting afresh.
  window:
    description: "How many of the latest runs append keeps. If unset: 10."
  warmup:
    description: "Inferences to drop from each raw run. If unset: auto."
  iterations:
    description: Exit 2 unless exactly this many inferences remain in each raw run.
  input-format:
    description: The traces' format, where detection fails.
  columns:
    description: A plain table's columns, such as name=Layer,time=Elapsed,unit=ms.
  independent:
    description: A plain table's rows are separate benchmarks. One of true, false.
  clock:
    description: Turn cycles into time at this clock, such as 1.25GHz.
  threshold:
    description: "How much worse a row may get. If unset: 10%."
  total-threshold:
    description: "How much worse the whole model may get. If unset: as threshold."
  ceiling:
    description: "A whole model that is this much slower fails, even if the machine may be to blame. If unset: 50%."
  min-share:
    description: "An operator must add this much of all operator time to count. If unset: 0.5%."
  min-delta:
    description: "An operator must add this much time to count, such as 5us. If unset: 0."
  new-threshold:
    description: "How much new operators may add, net of removed ones. If unset: 2%."
  variance:
    description: "What a row whose spread has grown does to the verdict. One of warn, fail, off. If unset: warn."
  variance-threshold:
    description: "How many times a row's standard deviation may grow. If unset: 2."
  alpha:
    description: "The tests' error rate for the whole comparison. If unset: 0.01."
  paired:
    description: The k-th run of each side came from the same round. One of true, false.
  totals-only:
    description: Judge only the totals, as for two different models. One of true, false.
  fail-on:
    description: "Which verdict exits 1. One of fail, warn, never. If unset: fail."
  format:
    description: "The report in the log. One of text, markdown, json, junit, html. If unset: markdown."
  markdown:
    description: "Where to write the markdown report. If unset: a temporary file."
  json:
    description: "Where to write the JSON report. If unset: a temporary file."
  junit:
    description: Where to write a JUnit report.
  html:
    description: Where to write an HTML report.
  comment:
    description: "Keep one comment on the pull request. One of always, on-change, never. If unset: always."
  comment-key:
    description: A name that gives this job a comment of its own, as in a matrix.
  accept-label:
    description: A pull request with this label passes despite a regression.

  # These are not flags.
  reports:
    description: Post these saved JSON reports as one comment, instead of judging. A file, a directory or a glob on each line.
  token:
    description: The token for the comment, the labels and, where git cannot, the base commit.
    default: ${{ github.token }}
  working-directory:
    description: The directory that paths start from, and that holds the config.
  binary:
    description: An optrace-gate binary to use, as a path from the workspace or a name on PATH.
  download-url:
    description: A mirror of the release's files. The download is checked all the same.

outputs:
  verdict:
    description: pass, warn, fail, or error when the gate could not judge.
  accepted:
    description: true when the label let a failure through, else false.
  regressed:
    description: How many operators, kernels and metrics regressed.
  unsure:
    description: How many are unsure.
  noisier:
    description: How many became noisier.
  improved:
    description: How many improved.
  added:
    description: How many are new.
  removed:
    description: How many are gone.
  total-change:
    description: The whole model's change as a fraction, above 0 for worse. Empty if unknown.
  markdown-path:
    description: The markdown report.
  json-path:
    description: The JSON report.
  junit-path:
    description: The JUnit report, if one was asked for.
  html-path:
    description: The HTML report, if one was asked for.
  comment-url:
    description: The comment, if one was posted or updated.
  binary:
    description: The optrace-gate binary, for later steps.

runs:
  using: node24
  main: action/main.mjs
