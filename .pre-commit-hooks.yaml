- id: cuda-launch-lint
  name: CUDA Launch Lint
  description: Finds CUDA kernel launches that cannot start.
  entry: cuda-launch-lint check --changed
  language: node
  files: (?i)\.(cuh?|hip|[ch](pp|xx|\+\+)?|cc|hh|cppm|[it](pp|xx|cc)|in[lc]|mm|def|py|ipynb|cuda-launch-lint\.json)$
  # In one run, a header that several files include is read and reported once.
  require_serial: true
