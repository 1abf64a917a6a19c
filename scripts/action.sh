#!/usr/bin/env bash
# The work of action.yml, which hands over its inputs as INPUT_* variables.
set -euo pipefail

featuremap() { node "$GITHUB_ACTION_PATH/dist/cli.js" "$@"; }

# The value at a dotted path in the workflow's event, or nothing.
event() {
  [ -n "${GITHUB_EVENT_PATH-}" ] || return 0
  node -e 'const [file, path] = process.argv.slice(1);
    const event = JSON.parse(require("node:fs").readFileSync(file, "utf8"));
    console.log(String(path.split(".").reduce((value, key) => value?.[key], event) ?? ""))' "$GITHUB_EVENT_PATH" "$1"
}

refuse() {
  echo "::error title=featuremap::$1 Check out the default ref with fetch-depth: 2, or any ref with fetch-depth: 0."
  exit 3
}

# Read from the commit itself, since a shallow clone hides them from git log.
parents() { git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p'; }

# Chooses the commits that the event is about, whatever is checked out.
choose_commits() {
  local base=${INPUT_BASE:?the input base is empty} kind=pull_request head target
  head=$(event pull_request.head.sha)
  target=$(event pull_request.base.sha)
  if [ -z "$head" ]; then
    kind=merge_group
    head=$(event merge_group.head_sha)
    target=$(event merge_group.base_sha)
  fi

  if [ -z "$head" ]; then
    # The event of a comment names no commit, so only the subject of a test merge can vouch for the checkout.
    if [ -n "$(event issue.pull_request)" ] && [ "$base" = 'HEAD^1' ] &&
      [[ $(git log -1 --format=%s) != "Merge $(parents | sed -n 2p) into "* ]]; then
      refuse "The checkout is not the pull request's test merge, refs/pull/NUMBER/merge."
    fi
    args=(--base "$base")
  elif [ "$kind" = pull_request ] && [ "$(parents | sed -n 2p)" = "$head" ]; then
    args=(--base "$base")
  else
    if [ "$base" = 'HEAD^1' ]; then base=$target; fi
    git merge-base --end-of-options "$base" "$head" >/dev/null 2>&1 ||
      refuse "The checkout lacks the history of $head since $base, which is the change to judge."
    args=(--base "$base" --rev "$head")
  fi
}

post=$INPUT_POST
if [ -n "$INPUT_FROM" ]; then
  # The job that saved a report has already failed for its errors.
  args=(--from "$INPUT_FROM" --exit-zero)
else
  cd "${INPUT_WORKING_DIRECTORY:-.}"
  choose_commits
  # A merge group has no pull request to comment on.
  if [ -n "$(event merge_group)" ]; then post=false; fi
  if [ -n "$INPUT_CONFIG" ]; then args+=(--config "$INPUT_CONFIG"); fi
  # New errors fail the step through the comment's exit code, once it has been posted.
  if [ "$INPUT_ANNOTATE" = true ]; then featuremap check --new --format github "${args[@]}" || [ $? = 1 ]; fi
  # Expands wildcards, and keeps spaces.
  IFS=$'\n'
  for file in $INPUT_RESULTS; do args+=(--results "$file"); done
  if [ -n "${INPUT_FAIL_ON-}" ]; then args+=(--fail-on "$INPUT_FAIL_ON"); fi
  if [ -n "$INPUT_SAVE" ]; then args+=(--save "$INPUT_SAVE"); fi
fi

if [ "$post" = true ]; then
  featuremap comment --post "${args[@]}"
else
  featuremap comment "${args[@]}" >>"$GITHUB_STEP_SUMMARY"
fi
