# The second of two workflows for pull requests from forks. It may comment, and checks nothing out.
name: Feature map comment
on:
  workflow_run:
    workflows: [Feature map report]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

concurrency:
  group: featuremap-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}

jobs:
  post:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: featuremap-report
          path: ${{ runner.temp }}/featuremap
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: OWNER/featuremap@REF
        with:
          from: ${{ runner.temp }}/featuremap/report.json
