map: feature-map
entry: example/src/main.ts
openapi: snapshots/openapi.json
snapshots: snapshots
impact:
  ignore: [example-postgres/**]
server:
  start: node example/dist/main.js
  ready: /health
  env:
    API_KEY: ${FEATUREMAP_KEY}
    DATA_DIR: ${FEATUREMAP_STATE}
  auth:
    header: X-API-Key
run:
  jobs: 3
  setup: ln -s "$FEATUREMAP_ROOT/node_modules" . && npm run build
