# Comments on each pull request. On one from a fork, the report goes to the step summary.
name: Feature map
on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: featuremap-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  comment:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # The test merge, and its first parent as the base.
          persist-credentials: false
      - uses: OWNER/featuremap@REF
