# pre-commit leaves deletions out of its file lists, so these run every time and take no file names.
- id: featuremap
  name: featuremap
  description: Refuse a commit that adds an error to the feature map.
  entry: featuremap check --staged --new --hook
  language: node
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: featuremap-replay
  name: featuremap replay
  description: Replay the families that the branch affects.
  entry: featuremap run --affected
  language: node
  always_run: true
  pass_filenames: false
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
