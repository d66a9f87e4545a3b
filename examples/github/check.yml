# Fails a pull request that moves stress coverage, and puts the reason on the
# run's summary page. It expects a copy of jitstress in tools/jitstress, as a
# submodule, and a stress.lock written with --modes src/coreclr/jit --update.
name: Stress coverage

on:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-go@v5
        with:
          go-version-file: tools/jitstress/go.mod
          cache-dependency-path: tools/jitstress/go.sum
      - name: Install jitstress
        run: go install -C tools/jitstress ./cmd/jitstress
      - name: Compare the modes with the lock
        # Naming the shell turns on pipefail, so that tee does not hide a failure.
        shell: bash
        run: jitstress check --lock stress.lock --markdown | tee -a "$GITHUB_STEP_SUMMARY"
