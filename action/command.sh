# shellcheck shell=bash
# Defines how the Action runs jmhmin on the project.

# Runs jmhmin with these words, the user's arguments and the project. It prints all output, copies the result to the file
# that the first word names, and sets `status`.
run_jmhmin() {
  local copy="$1" command=(jmhmin "${@:2}" --out "$JMHMIN_OUT") argument pause
  while IFS= read -r argument; do
    [ -z "$argument" ] || command+=("$argument")
  done <<<"${JMHMIN_ARGUMENTS//$'\r'/}"

  # The output quotes the project's tests and names, which must not count as commands to the runner.
  pause="$(openssl rand -hex 16)"
  echo "::stop-commands::$pause"
  status=0
  { "${command[@]}" -- "$JMHMIN_PROJECT" | tee "$copy"; } 2>&1 || status=$?
  printf '\n::%s::\n' "$pause"
  export status
}
