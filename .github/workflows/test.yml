name: Test
on: { pull_request: {}, push: { branches: [main] } }
permissions: { contents: read }
defaults: { run: { shell: bash } }

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # The end-to-end tests need Linux's tools, so the other systems get the unit tests and a real check.
  others:
    strategy:
      fail-fast: false
      matrix: { system: [macos-latest, windows-latest] }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - run: cargo test --locked --lib --test layers
      - run: mvn --batch-mode --no-transfer-progress --file runtime test
      - run: scripts/demo
