- id: cuda-launch-lint
  name: CUDA Launch Lint
  description: Finds CUDA kernel launches that cannot start.
  entry: cuda-launch-lint check
  language: node
  files: (?i)\.cuh?$
  # In one run, a header that several files include is read and reported once.
  require_serial: true
