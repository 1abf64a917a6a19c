# Replays the affected families in three shards, and comments with the results. featuremap is a dev dependency.
# record.yml makes the footprints that narrow the selection; without them, references decide.
# Recipes are the pull request's code: never run them under pull_request_target.
name: Feature map replay
on: pull_request

permissions:
  contents: read

concurrency:
  group: featuremap-replay-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  # Picks one cache entry for all jobs, since shards must agree on the selection.
  footprints:
    runs-on: ubuntu-latest
    outputs:
      key: ${{ steps.find.outputs.cache-matched-key }}
    steps:
      - id: find
        uses: actions/cache/restore@v4
        with:
          path: .featuremap/footprints.json
          key: featuremap-footprints-${{ github.event.pull_request.base.sha }}
          restore-keys: featuremap-footprints-
          lookup-only: true

  replay:
    needs: footprints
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
      - uses: actions/cache/restore@v4
        if: needs.footprints.outputs.key != ''
        with:
          path: .featuremap/footprints.json
          key: ${{ needs.footprints.outputs.key }}
          fail-on-cache-miss: true
      - name: Replay
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          node_modules/.bin/featuremap run --affected --base HEAD^1 --shard "$SHARD/$SHARDS" --record \
            --format json >"$RUNNER_TEMP/shard-$SHARD.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-*.json

  comment:
    needs: [footprints, replay]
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
      - uses: actions/cache/restore@v4
        if: needs.footprints.outputs.key != ''
        with:
          path: .featuremap/footprints.json
          key: ${{ needs.footprints.outputs.key }}
          fail-on-cache-miss: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - uses: OWNER/featuremap@REF
        with:
          results: ${{ runner.temp }}/shards/shard-*.json
