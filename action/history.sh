#!/usr/bin/env bash
# Adds the new commits to the store of `jmhmin history`, and writes the job's summary and the report.
set -euo pipefail
# shellcheck source=action/command.sh
source "$(dirname "$0")/command.sh"

text="$RUNNER_TEMP/jmhmin-history.txt"
run_jmhmin "$text" history --store "$JMHMIN_STORE"
[ "$status" = 0 ] || exit "$status"
jmhmin report --out "$JMHMIN_OUT" -- "$JMHMIN_PROJECT"
# Indented lines are code in Markdown, so the subjects of commits stay text.
{
  printf '### Performance history\n\n'
  sed 's/^/    /' "$text"
} >>"$GITHUB_STEP_SUMMARY"
