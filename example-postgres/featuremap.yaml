map: feature-map
entry: src/main.ts
services:
  db:
    start: scripts/postgres.sh
    ready: pg_isready -q -h 127.0.0.1 -p "$PORT" -U notes -d postgres
server:
  build: npx --no esbuild src/main.ts --bundle --platform=node --format=esm --packages=external --outdir=dist
  before: createdb "$PGDATABASE" && psql -q -v ON_ERROR_STOP=1 -f schema.sql
  start: node dist/main.js
  after: dropdb --if-exists --force "$PGDATABASE"
  ready: /health
  env:
    PGHOST: 127.0.0.1
    PGPORT: ${FEATUREMAP_PORT_DB}
    PGUSER: notes
    PGDATABASE: ${FEATUREMAP_NAME}
identities:
  ada:
    login: 'featuremap api POST /sessions --json ''{"name": "ada", "password": "first-programmer"}'' --field token'
  grace:
    login: 'featuremap api POST /sessions --json ''{"name": "grace", "password": "first-compiler"}'' --field token'
recipes:
  shared: feature-map/shared.sh
run:
  jobs: 3
