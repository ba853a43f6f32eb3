#!/usr/bin/env bash
# Keeps one comment with the latest verdict on the pull request of a finished run.
#
# The run may have been a fork's. So its artifact is only data for jmhmin to render, and GitHub names the pull request.
set -euo pipefail

PAGE_SIZE=100

api() {
  local path="$1"
  shift
  curl --fail --silent --show-error --header @<(echo "Authorization: Bearer $JMHMIN_TOKEN") \
    --header "Accept: application/vnd.github+json" --header "X-GitHub-Api-Version: 2022-11-28" \
    "$@" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$path" || {
    echo "::error title=jmhmin::GitHub refused a request. The workflow needs the permission pull-requests: write." >&2
    return 1
  }
}

of_run() {
  jq --raw-output ".workflow_run.$1" "$GITHUB_EVENT_PATH"
}

# Prints the id of the comment that this Action wrote earlier. Anybody could write one that starts with the marker.
earlier_comment() {
  local page=1 comments id
  while true; do
    comments="$(api "issues/$1/comments?per_page=$PAGE_SIZE&page=$page")" || return 1
    id="$(jq --arg marker "$marker" \
      'first(.[] | select(.user.login == "github-actions[bot]" and (.body | startswith($marker))) | .id)' <<<"$comments")"
    if [ -n "$id" ] || [ "$(jq length <<<"$comments")" -lt "$PAGE_SIZE" ]; then
      echo "$id"
      return
    fi
    page=$((page + 1))
  done
}

commit="$(of_run head_sha)"
marker="<!-- jmhmin: ${JMHMIN_NAME//[^A-Za-z0-9_.]/_} -->"
if [ ! -f "$JMHMIN_RESULT" ]; then
  verdict="### Performance: this change could not be checked. The log of the run says why."
# The error would quote the artifact into a log whose commands the runner obeys.
elif ! verdict="$(jmhmin render-comment "$JMHMIN_RESULT" 2>/dev/null)"; then
  verdict="### Performance: the result could not be read. Use one version of jmhmin in both workflows."
fi
body="$marker
$verdict

This is the result of [a run]($(of_run html_url)) on $commit."

# The event lists no pull request for a fork, so it is found by its branch. A run on an older commit changes nothing.
branch="$(of_run head_repository.owner.login):$(of_run head_branch)"
numbers="$(api pulls --get --data state=open --data "per_page=$PAGE_SIZE" --data-urlencode "head=$branch" |
  jq --arg commit "$commit" '.[] | select(.head.sha == $commit) | .number')"
[ -n "$numbers" ] || echo "No open pull request is at $commit, so no comment is written."

for number in $numbers; do
  id="$(earlier_comment "$number")"
  if [ -n "$id" ]; then
    request=("issues/comments/$id" --request PATCH)
  else
    request=("issues/$number/comments" --request POST)
  fi
  jq --raw-input --slurp '{body: .}' <<<"$body" |
    api "${request[@]}" --header "Content-Type: application/json" --data-binary @- >/dev/null
done
