#!/usr/bin/env bash
# The work of action.yml, which hands over its inputs as INPUT_* variables.
set -euo pipefail

featuremap() { node "$GITHUB_ACTION_PATH/dist/cli.js" "$@"; }

if [ -n "$INPUT_FROM" ]; then
  args=(--from "$INPUT_FROM")
else
  args=(--base "${INPUT_BASE:?the input base is empty}")
  if [ -n "$INPUT_CONFIG" ]; then args+=(--config "$INPUT_CONFIG"); fi
  # New errors fail the step through the comment's exit code, once it has been posted.
  if [ "$INPUT_ANNOTATE" = true ]; then featuremap check --new --format github "${args[@]}" || [ $? = 1 ]; fi
  # Expands wildcards, and keeps spaces.
  IFS=$'\n'
  for file in $INPUT_RESULTS; do args+=(--results "$file"); done
  if [ -n "$INPUT_SAVE" ]; then args+=(--save "$INPUT_SAVE"); fi
fi

status=0
if [ "$INPUT_POST" = true ]; then
  featuremap comment --post "${args[@]}" || status=$?
else
  featuremap comment "${args[@]}" >>"$GITHUB_STEP_SUMMARY" || status=$?
fi

# The job that saved a report has already failed for its errors.
if [ -n "$INPUT_FROM" ] && [ "$status" = 1 ]; then status=0; fi
exit "$status"
