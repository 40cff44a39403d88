# Settings for optrace-gate. A pull request is judged by its base's copy of this file.

# How much slower an operator or the whole model may get.
threshold: 10%
# A pull request with this label passes despite a regression.
accept-label: perf-accepted
# The workflow adds each merged commit here. `optrace-gate history show` lists what changed when.
history: branch:perf-history
