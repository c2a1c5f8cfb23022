#!/bin/sh
# Puts the pinned jdtls archive into vendor/. The logic is in src/jdtls/fetch.ts, which npm's `prepare` runs too.
set -eu
cd "$(dirname "$0")"
[ -d node_modules ] || npm ci --ignore-scripts
npm run --silent build
exec node dist/fetch-jdtls.js "$@"
