# A nightly sweep in four shards, merged into one report. It expects a copy of
# jitstress in tools/jitstress, as a submodule, and a program in src/App.java.
name: JIT stress

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  prepare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-go@v5
        with:
          go-version-file: tools/jitstress/go.mod
          cache-dependency-path: tools/jitstress/go.sum
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - name: Build, and list the methods once for all shards
        run: |
          go build -C tools/jitstress -o "$PWD/kit/jitstress" ./cmd/jitstress
          javac -d kit/classes src/App.java
          kit/jitstress methods -- java -cp kit/classes App > kit/methods.txt
      - uses: actions/upload-artifact@v4
        with:
          name: kit
          path: kit

  sweep:
    needs: prepare
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - uses: actions/download-artifact@v4
        with:
          name: kit
          path: kit
      - name: Sweep, leaving a finding for the report to show
        env:
          SHARD: ${{ matrix.shard }}
        run: |
          chmod +x kit/jitstress
          kit/jitstress sweep --out found --shard "$SHARD/4" --seed "$GITHUB_RUN_NUMBER" \
            --timeout 10m --corpus kit/methods.txt -- java -cp kit/classes App || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: found

  report:
    needs: sweep
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
      - name: Merge, and fail unless the whole campaign passed
        run: |
          chmod +x kit/jitstress
          kit/jitstress report shard-* --html report.html --junit report.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.*
