#!/bin/sh
# Installs the programs that the tests and the benchmark drive, where they are missing.
set -eu

has() { command -v "$1" >/dev/null; }

missing=""
has chromium || has chromium-browser || has google-chrome || missing="$missing chromium"
has redis-server || missing="$missing redis-server"
has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || missing="$missing postgresql"
has wrk || missing="$missing wrk"
[ -n "$missing" ] || exit 0

if ! has apt-get; then
    echo "Please install these and put them on PATH:$missing" >&2
    exit 1
fi
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
