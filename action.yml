name: CUDA Launch Lint
description: Finds CUDA kernel launches that cannot start, with no GPU, toolkit or build.
branding:
  icon: cpu
  color: green

inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: .
  gpu:
    description: The target GPUs, one on each line. By default, those of .cuda-launch-lint.json.
  fail-on:
    description: 'The least severity that fails the step: error, warning, info, hint, or never.'
    default: error
  baseline:
    description: A file that "check --write-baseline" wrote. Its findings are not reported.
  args:
    description: More flags for "check", separated by white space.
  sarif-file:
    description: Also write the findings to this file, as SARIF.

runs:
  using: composite
  steps:
    - name: Build CUDA Launch Lint
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if ! node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 1000 + +minor < 20019 ? 1 : 0)'; then
          echo "::error::CUDA Launch Lint needs Node 20.19 or later. Run actions/setup-node before it."
          exit 2
        fi
        bin="$RUNNER_TEMP/cuda-launch-lint"
        if [[ ! -e $bin/cuda-launch-lint || ! -e dist/cli.js ]]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
          node scripts/build.mjs --release
        fi
        mkdir -p "$bin"
        printf '#!/usr/bin/env bash\nexec node %q "$@"\n' "$PWD/dist/cli.js" > "$bin/cuda-launch-lint"
        chmod +x "$bin/cuda-launch-lint"
        echo "$bin" >> "$GITHUB_PATH"

    - name: Check the launches
      shell: bash
      # Inputs reach the script as variables, so that none can become a command.
      env:
        PATHS: ${{ inputs.paths }}
        GPUS: ${{ inputs.gpu }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -r -d '' -a flags <<< "$ARGS" || true
        while read -r gpu; do [[ -z $gpu ]] || flags+=("--gpu=$gpu"); done <<< "$GPUS"
        [[ -z $BASELINE ]] || flags+=("--baseline=$BASELINE")
        if [[ $FAIL_ON == never ]]; then flags+=(--exit-zero); else flags+=("--fail-on=${FAIL_ON:-error}"); fi
        flags+=(--)
        while read -r path; do [[ -z $path ]] || flags+=("$path"); done <<< "$PATHS"

        if [[ -n $SARIF_FILE ]]; then
          mkdir -p -- "$(dirname -- "$SARIF_FILE")"
          cuda-launch-lint check --format=sarif --exit-zero "${flags[@]}" > "$SARIF_FILE"
        fi
        cuda-launch-lint check --format=github "${flags[@]}"
