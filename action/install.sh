#!/usr/bin/env bash
# Refuses a wrong use of the Action. Then it downloads the binary of the Action's version, and puts it on the PATH.
set -euo pipefail
# shellcheck source=action/release.sh
source "$(dirname "$0")/release.sh"

fail() {
  echo "::error title=jmhmin::$1"
  exit 1
}

case "$JMHMIN_MODE $GITHUB_EVENT_NAME" in
  "check pull_request_target" | "check workflow_run" | "check issue_comment")
    fail "On $GITHUB_EVENT_NAME, a fork's tests would get your secrets and a token that can write. Check on pull_request."
    ;;
  "check "* | "install "* | "comment workflow_run") ;;
  "history push" | "history schedule" | "history workflow_dispatch") ;;
  "history "*) fail "The mode history is for the main branch. Run it on push, schedule or workflow_dispatch." ;;
  "comment "*) fail "The mode comment belongs in a workflow that workflow_run starts. jmhmin init --ci github writes one." ;;
  *) fail "The mode must be check, comment, history or install." ;;
esac

url="${JMHMIN_DOWNLOAD_URL:-$GITHUB_SERVER_URL/$JMHMIN_REPOSITORY/releases/download/v$version}"
platform="$(this_platform)"
archive="$(archive_name "$platform")"
folder="$RUNNER_TEMP/jmhmin-bin"
mkdir -p "$folder"
cd "$folder"
for file in "$archive" SHA256SUMS; do
  curl --fail --silent --show-error --location --retry 3 --output "$file" "$url/$file" ||
    fail "$file can't be downloaded. Use a released version of the Action, or set download-url."
done
grep -qxF "$(checksum sha256 "$archive")  $archive" SHA256SUMS || fail "$archive does not have its checksum in SHA256SUMS."
case "$archive" in
  *.zip) unzip -oq "$archive" ;;
  *) tar -xzf "$archive" ;;
esac
echo "$folder" >>"$GITHUB_PATH"
