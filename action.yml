name: optrace-gate
description: Fail a pull request that makes an ML model's operators slower, and say which ones in a comment.
branding:
  icon: activity
  color: blue

# The inputs have no defaults here, because each becomes a flag and would override the config file.
inputs:
  baseline:
    description: The traces or saved baseline to compare with. One file, directory or glob per line.
  current:
    description: The traces to judge. One file, directory or glob per line.
  history:
    description: "A history to compare with, instead of a baseline: a directory, or branch:NAME. On the default branch, the current traces are added to it."
  machine:
    description: "The machine's name in the history. If unset: a name made from the processor and the device."
  on-missing-baseline:
    description: "What to do if the baseline does not exist, or the history is empty. One of fail, pass (with a warning). If unset: fail."
  baseline-ref:
    description: "The git revision to read the baseline and config from, or none. If unset: auto, the pull request's base commit."
  config:
    description: "The config file. If unset: .optrace-gate.yml, if present."
  baseline-cmd:
    description: The command that profiles the baseline into $OPTRACE_OUT.
  current-cmd:
    description: The command that profiles the current model into $OPTRACE_OUT. If it is set, the Action runs the profiling itself.
  runs:
    description: "How many rounds to measure at least. If unset: 6."
  max-runs:
    description: "How many rounds to measure at most, while a row is unsure. If unset: 16."
  time-budget:
    description: Stop adding rounds when measuring would take longer than this, such as 10m.
  cooldown:
    description: The pause between two commands, such as 5s.
  timeout:
    description: Stop a command, and every process that it started, after this long.
  keep:
    description: Keep the traces in this directory.
  out:
    description: Save the current traces as this baseline file, instead of judging them.
  append:
    description: With out, add to the stored runs instead of replacing them. One of true, false.
  window:
    description: "How many of the latest runs append keeps of each model, or a history compares with. If unset: 10."
  warmup:
    description: "How many inferences to drop from the start of each trace. If unset: auto."
  iterations:
    description: Exit 2 unless exactly this many inferences remain in each trace after the warmup.
  cases:
    description: "Whether to judge each model, session, input shape and phase apart. One of auto, off. If unset: auto."
  input-format:
    description: The traces' format, if it is not detected correctly.
  columns:
    description: A plain table's columns, such as name=Layer,time=Elapsed,unit=ms.
  independent:
    description: Whether a plain table's rows are separate benchmarks. One of true, false.
  clock:
    description: Convert cycles to time at this clock rate, such as 1.25GHz.
  threshold:
    description: "How much worse a row may get. If unset: 10%."
  total-threshold:
    description: "How much worse the whole model may get. If unset: as threshold."
  ceiling:
    description: "A whole model that is this much slower fails, even if the machine may be to blame. If unset: 50%."
  min-share:
    description: "The smallest slowdown of an operator that counts, as a share of all operator time. If unset: 0.5%."
  min-delta:
    description: "The smallest slowdown of an operator that counts, as a time such as 5us. If unset: 0."
  new-threshold:
    description: "How much time new operators may add, after subtracting the removed ones. If unset: 2%."
  variance:
    description: "What a row whose spread has grown does to the verdict. One of warn, fail, off. If unset: warn."
  variance-threshold:
    description: "The factor by which a row's standard deviation may grow. If unset: 2."
  alpha:
    description: "The false-alarm rate of the statistical tests, for the whole comparison. If unset: 0.01."
  paired:
    description: Whether the two sides were measured in the same rounds, so that their runs form pairs. One of true, false.
  totals-only:
    description: Judge only the totals, for example to compare two different models. One of true, false.
  fail-on:
    description: "Which verdict exits 1. One of fail, warn, never. If unset: fail."
  format:
    description: "The format of the report in the log. One of text, markdown, json, junit, html. If unset: markdown."
  markdown:
    description: "Where to write the markdown report. If unset: a temporary file."
  json:
    description: "Where to write the JSON report. If unset: a temporary file."
  junit:
    description: Where to write a JUnit report.
  html:
    description: Where to write an HTML report.
  comment:
    description: "When to post or update the pull request's comment. One of always, on-change, never. If unset: always."
  comment-key:
    description: A name that gives this job a comment of its own, for example in a matrix.
  accept-label:
    description: A pull request with this label passes despite a regression.

  # These are not flags.
  reports:
    description: Post these saved JSON reports as one comment, instead of judging. One file, directory or glob per line.
  token:
    description: The token for posting the comment, reading labels, and reading the base commit if git cannot fetch it.
    default: ${{ github.token }}
  working-directory:
    description: The directory that paths are relative to, and that holds the config.
  binary:
    description: An optrace-gate binary to use, as a path from the workspace or a name on PATH.
  download-url:
    description: The URL of a mirror of the release's files. The download's checksum is still verified.

outputs:
  verdict:
    description: pass, warn, fail, or error when the gate could not judge.
  accepted:
    description: true if the accept label let a failure pass, otherwise false.
  regressed:
    description: How many operators, kernels and metrics regressed.
  unsure:
    description: How many operators, kernels and metrics are unsure.
  noisier:
    description: How many operators, kernels and metrics became noisier.
  improved:
    description: How many operators, kernels and metrics improved.
  added:
    description: How many operators, kernels and metrics are new.
  removed:
    description: How many operators, kernels and metrics were removed.
  total-change:
    description: The whole model's change as a fraction, where above 0 is worse. Empty if unknown.
  markdown-path:
    description: The path of the markdown report.
  json-path:
    description: The path of the JSON report.
  junit-path:
    description: The path of the JUnit report, if one was asked for.
  html-path:
    description: The path of the HTML report, if one was asked for.
  comment-url:
    description: The URL of the comment, if one was posted or updated.
  binary:
    description: The path of the optrace-gate binary, for later steps.

runs:
  using: node24
  main: action/main.mjs
