# Replays the whole map on the default branch, and keeps the footprints in the cache for replay.yml.
# A pull request can read the default branch's cache, and cannot write to it. featuremap is a dev dependency.
name: Feature map footprints
on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: featuremap-record

jobs:
  record:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm ci && npm run build --if-present
      # Footprints that are still true keep what timers ran in earlier replays.
      - uses: actions/cache/restore@v4
        with:
          path: .featuremap/footprints.json
          key: featuremap-footprints-${{ github.sha }}
          restore-keys: featuremap-footprints-
      - run: node_modules/.bin/featuremap run --record
      # One failing family should not cost the others their footprints.
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .featuremap/footprints.json
          key: featuremap-footprints-${{ github.sha }}
