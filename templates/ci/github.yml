name: jmhmin
on: { pull_request: {}, push: { branches: [ [[ ci.branch() ]] ] } }
permissions: { contents: read }
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: [[ ci.facts.java ]] }
      - uses: [[ ci.action() ]]
{%- if let Some(folder) = ci.folder() %}
        with: { project: [[ folder ]] }
{%- endif %}

  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    # Each run goes on from the store that the last one saved.
    concurrency: jmhmin-history
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: [[ ci.facts.java ]] }
      - uses: [[ ci.action() ]]
        with: { mode: history{% if let Some(folder) = ci.folder() %}, project: [[ folder ]]{% endif %} }
