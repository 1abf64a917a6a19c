# Comments on each pull request. On one from a fork, and in a merge queue, the report goes to the step summary.
name: Feature map
on: [pull_request, merge_group]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: featuremap-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  comment:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The test merge and its first parent. A merge group may have many commits.
          fetch-depth: ${{ github.event_name == 'merge_group' && '0' || '2' }}
          persist-credentials: false
      - uses: OWNER/featuremap@REF
