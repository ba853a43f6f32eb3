name: jmhmin
on: { pull_request: {}, push: { branches: [ "main" ] } }
permissions: { contents: read }
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21 }
      - uses: YOUR_ORGANISATION/jmhmin@v0.1.0

  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    # Each run goes on from the store that the last one saved.
    concurrency: jmhmin-history
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21 }
      - uses: YOUR_ORGANISATION/jmhmin@v0.1.0
        with: { mode: history }
