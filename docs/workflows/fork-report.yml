# The first of two workflows for pull requests from forks. It reads their code, and may write nothing.
name: Feature map report
on: pull_request

permissions:
  contents: read

jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: OWNER/featuremap@REF
        with:
          post: false
          save: ${{ runner.temp }}/report.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: featuremap-report
          path: ${{ runner.temp }}/report.json
