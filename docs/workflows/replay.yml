# Replays the affected families in three shards, and comments with the results. featuremap is a dev dependency.
# Recipes are the pull request's code: never run them under pull_request_target.
name: Feature map replay
on: pull_request

permissions:
  contents: read

concurrency:
  group: featuremap-replay-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  replay:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - run: npm ci && npm run build --if-present
      - name: Replay
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          node_modules/.bin/featuremap run --affected --base HEAD^1 --shard "$SHARD/$SHARDS" --format json \
            >"$RUNNER_TEMP/shard-$SHARD.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-*.json

  comment:
    needs: replay
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - uses: OWNER/featuremap@REF
        with:
          results: ${{ runner.temp }}/shards/shard-*.json
