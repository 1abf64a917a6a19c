name: featuremap
description: Say what a pull request does to the feature map, in one comment that is kept up to date.
branding:
  icon: map
  color: blue

inputs:
  base:
    description: The revision to compare with. By default, what the pull request or the merge group would be merged into.
    default: HEAD^1
  working-directory:
    description: The folder of the project's featuremap.yaml, where that is not the top of the repository.
    default: .
  config:
    description: A config file other than featuremap.yaml.
  results:
    description: The saved output of `featuremap run --format json` to include; a wildcard names several shards.
  save:
    description: Also write the report to this file, for another job to post.
  from:
    description: Post this saved report, and read no repository.
  fail-on:
    description: With `unproven`, the step also fails when changed code is proven by no recipe.
  post:
    description: With `false`, the report goes to the step summary and is not posted.
    default: 'true'
  annotate:
    description: With `false`, new findings get no annotations.
    default: 'true'
  token:
    description: A token that may write to pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Build featuremap
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && { [ -f dist/cli.js ] || npm ci --no-audit --no-fund; }
    - name: Comment
      shell: bash
      # Inputs reach the script as variables, so that none is read as shell.
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_SAVE: ${{ inputs.save }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_ANNOTATE: ${{ inputs.annotate }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
