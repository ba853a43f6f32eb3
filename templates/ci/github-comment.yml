# This puts the verdict on the pull request. It may write, so it never runs the pull request's code.
name: jmhmin comment
on: { workflow_run: { workflows: [jmhmin], types: [completed] } }
permissions: { actions: read, pull-requests: write }
jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: [[ ci.action() ]]
        with: { mode: comment }
