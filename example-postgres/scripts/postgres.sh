#!/usr/bin/env bash
# A throwaway PostgreSQL on 127.0.0.1:$PORT, whose user `notes` needs no password. It stays in the foreground.
set -euo pipefail

if [ "$(id -u)" = 0 ]; then
  # PostgreSQL refuses to run as root, and no other user may enter FEATUREMAP_STATE.
  data=$(mktemp -d /tmp/postgres.XXXXXX)
  trap 'rm -rf "$data"' EXIT
  chown nobody "$data"
  unprivileged() { setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"; }
else
  data=$FEATUREMAP_STATE
  unprivileged() { "$@"; }
fi

# The signal that ends the service reaches PostgreSQL too. Wait for it to close its files.
trap : TERM
cd "$data"
unprivileged initdb --pgdata . --username notes --auth trust --no-sync --no-locale --encoding UTF8 >/dev/null
unprivileged postgres -D . -p "$PORT" -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off
