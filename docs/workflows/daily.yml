# The daily pass: checks the map, and replays what changed since its baseline and the day's rotation. On Sundays it
# replays everything. It moves no baseline: that is for whoever sorts the failures. featuremap is a dev dependency.
name: Feature map upkeep
on:
  schedule:
    - cron: '17 5 * * *'
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: featuremap-upkeep

jobs:
  upkeep:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The baseline may lie far back.
          fetch-depth: 0
          persist-credentials: false
      - id: install
        run: |
          npm ci && npm run build --if-present
          echo "$PWD/node_modules/.bin" >>"$GITHUB_PATH"
      - name: Check the map
        run: featuremap check --format github
      - name: Say what changed since the baseline
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: featuremap comment --exit-zero >>"$GITHUB_STEP_SUMMARY"
      - name: Replay what that affects
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: featuremap run --affected --keep-going
      - name: Replay the rotation, or everything
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          if [ "$(date -u +%u)" = 7 ]; then
            featuremap run --keep-going
          else
            featuremap run --rotation --keep-going
          fi
      - name: Report
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          { echo; featuremap bugs --format markdown; } >>"$GITHUB_STEP_SUMMARY"
          featuremap report --output "$RUNNER_TEMP/report.html"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: feature-map-report
          path: ${{ runner.temp }}/report.html
