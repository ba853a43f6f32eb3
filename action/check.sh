#!/usr/bin/env bash
# Runs `jmhmin check`, writes the job's summary, annotates the suspects, and ends with the check's exit status.
set -euo pipefail

command=(jmhmin check --out "$JMHMIN_OUT")
while IFS= read -r argument; do
  [ -z "$argument" ] || command+=("$argument")
done <<<"${JMHMIN_ARGUMENTS//$'\r'/}"

# The output quotes the project's tests and names, which must not count as commands to the runner.
pause="$(openssl rand -hex 16)"
echo "::stop-commands::$pause"
status=0
"${command[@]}" -- "$JMHMIN_PROJECT" 2>&1 || status=$?
printf '\n::%s::\n' "$pause"

if [ -f "$JMHMIN_OUT/check/summary.md" ]; then
  cat "$JMHMIN_OUT/check/summary.md" >>"$GITHUB_STEP_SUMMARY"
  cat "$JMHMIN_OUT/check/annotations.txt"
elif [ "$status" != 0 ]; then
  echo "### Performance: this change could not be checked. The log of this job says why." >>"$GITHUB_STEP_SUMMARY"
fi
echo "status=$status" >>"$GITHUB_OUTPUT"
exit "$status"
