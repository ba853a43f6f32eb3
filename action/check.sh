#!/usr/bin/env bash
# Runs `jmhmin check`, writes the job's summary, annotates the suspects, and ends with the check's exit status.
set -euo pipefail
# shellcheck source=action/command.sh
source "$(dirname "$0")/command.sh"

run_jmhmin /dev/null check
if [ -f "$JMHMIN_OUT/check/summary.md" ]; then
  cat "$JMHMIN_OUT/check/summary.md" >>"$GITHUB_STEP_SUMMARY"
  cat "$JMHMIN_OUT/check/annotations.txt"
elif [ "$status" != 0 ]; then
  echo "### Performance: this change could not be checked. The log of this job says why." >>"$GITHUB_STEP_SUMMARY"
fi
echo "status=$status" >>"$GITHUB_OUTPUT"
exit "$status"
