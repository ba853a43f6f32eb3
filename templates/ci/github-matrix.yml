name: jmhmin
on: pull_request
permissions: { contents: read }
env:
  PROJECT: [[ ci.folder().as_deref().unwrap_or(".") ]]
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: [[ ci.facts.java ]] }
      - uses: [[ ci.action() ]]
        with: { mode: install }
      - run: jmhmin check "./$PROJECT" --shards [[ shards ]] --plan "$RUNNER_TEMP/plan.json"
      - uses: actions/upload-artifact@v4
        with: { name: plan, path: "${{ runner.temp }}/plan.json", overwrite: true }

  measure:
    needs: plan
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: { shard: [{% for shard in 1..=shards %}[[ shard ]]{% if !loop.last %}, {% endif %}{% endfor %}] }
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: [[ ci.facts.java ]] }
      - uses: [[ ci.action() ]]
        with: { mode: install }
      - uses: actions/download-artifact@v4
        with: { name: plan, path: "${{ runner.temp }}" }
      # Once the shard's file is written, the verdict is the next job's.
      - env: { SHARD: "${{ matrix.shard }}" }
        run: |
          results="$RUNNER_TEMP/shard-$SHARD.json"
          jmhmin check "./$PROJECT" --shard "$SHARD/[[ shards ]]" --plan "$RUNNER_TEMP/plan.json" --results "$results" || test -f "$results"
      - uses: actions/upload-artifact@v4
        with: { name: "shard-${{ matrix.shard }}", path: "${{ runner.temp }}/shard-*.json", overwrite: true }

  verdict:
    needs: measure
    # A skipped job would count as passed.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: [[ ci.action() ]]
        with: { mode: install }
      - uses: actions/download-artifact@v4
        with: { pattern: "shard-*", merge-multiple: true }
      - run: jmhmin merge shard-*.json --results check.json --format markdown >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: { name: jmhmin, path: check.json, overwrite: true }
