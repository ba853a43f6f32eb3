# `check` on four machines. Save this as .github/workflows/performance.yml, and set the repository variable
# JMHMIN_SOURCE to the Git URL of jmhmin. github.yml shows how to keep traces between runs.
name: Performance

on: pull_request

permissions:
  contents: read

env:
  JMHMIN_VERSION: 0.1.0
  SHARDS: 4 # As many as the matrix has.

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The merge base must be there.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/cache@v4
        id: binary
        with:
          path: ${{ runner.temp }}/given/bin
          key: jmhmin-binary-${{ runner.os }}-${{ env.JMHMIN_VERSION }}
      - name: Install jmhmin
        if: steps.binary.outputs.cache-hit != 'true'
        env:
          SOURCE: ${{ vars.JMHMIN_SOURCE }}
        run: cargo install --locked --root "$RUNNER_TEMP/given" --git "$SOURCE" "jmhmin@$JMHMIN_VERSION"
      - name: Pick the benchmarks, and share them out
        run: |
          "$RUNNER_TEMP/given/bin/jmhmin" check --base "origin/$GITHUB_BASE_REF" --shards "$SHARDS" --plan "$RUNNER_TEMP/given/plan.json"
      - uses: actions/upload-artifact@v4
        with:
          name: given
          path: ${{ runner.temp }}/given

  measure:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v4
        with:
          name: given
          path: ${{ runner.temp }}
      # Once the shard's file is written, the verdict is the next job's.
      - name: Measure the base against the head
        env:
          SHARD: ${{ matrix.shard }}
        run: |
          chmod +x "$RUNNER_TEMP/bin/jmhmin"
          results="$RUNNER_TEMP/shard-$SHARD.json"
          "$RUNNER_TEMP/bin/jmhmin" check --shard "$SHARD/$SHARDS" --plan "$RUNNER_TEMP/plan.json" --results "$results" || test -f "$results"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-*.json

  verdict:
    needs: measure
    # A skipped job would count as passed.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          chmod +x bin/jmhmin
          bin/jmhmin merge shard-*.json --format markdown >>"$GITHUB_STEP_SUMMARY"
