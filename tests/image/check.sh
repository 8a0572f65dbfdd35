#!/usr/bin/env bash
# Builds the image without a Docker engine, and runs `demo` and `serve` in it.
# Then it rehearses an example model in the image that has a compiler. Needs root.
set -euo pipefail
cd "$(dirname "$0")/../.."

work="$(mktemp --directory)"
trap 'rm -rf "$work"' EXIT
export BUILDAH_ISOLATION=chroot
buildah() { command buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs "$@"; }

debootstrap --variant=minbase bookworm "$work/debian" >/dev/null
# The base trusts what this host trusts, so that the build also works behind a proxy.
install -D /etc/ssl/certs/ca-certificates.crt "$work/debian/usr/local/share/host-certificates.crt"
base="$(buildah from scratch)"
buildah add --quiet "$base" "$work/debian" /
buildah config --env SSL_CERT_FILE=/usr/local/share/host-certificates.crt \
    --env PIP_CERT=/usr/local/share/host-certificates.crt "$base"
buildah commit --quiet --rm "$base" localhost/debian
buildah build --layers --format docker --build-arg BASE=localhost/debian --tag localhost/pitchcast .

container="$(buildah from localhost/pitchcast)"
buildah run "$container" -- bash -euc '
    test "$(id -u)" != 0
    test -z "$(find / -xdev \( -name "*g++*" -o -name cc1plus -o -name stanc \) -type f -executable 2>/dev/null)"
    pitchcast demo --dir /tmp/demo
    test -s /tmp/demo/site/index.html

    cp /tmp/demo/results.csv .
    echo "competitions: [{name: Demo, sources: [{type: file, path: results.csv}]}]" > config.yaml
    export PITCHCAST_HOST=127.0.0.1 PITCHCAST_PORT=18080
    tini -s -- pitchcast serve &
    for _ in $(seq 120); do test -s site/index.html && break; sleep 1; done
    for page in healthz metrics index.html; do
        python -c "import urllib.request as web; web.urlopen(\"http://127.0.0.1:18080/$page\")"
    done
    kill -TERM $! && wait $!

    examples="$(python -c "from pitchcast.resources import STAN_DIR; print(STAN_DIR)")/examples"
    pitchcast predict results.csv --model "$examples/league.stan" 2>&1 | grep -- "--target compiler"
'
buildah build --layers --format docker --build-arg BASE=localhost/debian --target compiler --tag localhost/compiler .
buildah run "$(buildah from localhost/compiler)" -- bash -euc '
    test "$(id -u)" != 0
    cp "$(python -c "from pitchcast.resources import STAN_DIR; print(STAN_DIR)")/examples/league.stan" mine.stan
    python - > results.csv <<END
from datetime import date
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
print("date,home,away,home_goals,away_goals")
for match in simulate_league(date(2025, 3, 1), clubs=INVENTED_CLUBS[:6]):
    print(match.day, match.home, match.away, *match.score, sep=",")
END
    echo "competitions: [{name: Own, model: mine.stan, sources: [{type: file, path: results.csv}]}]" > config.yaml
    for now in 2025-03-04 2025-04-01 2025-05-06; do pitchcast run --now "$now"; done
    pitchcast replay
    grep --quiet "mine.stan" site/own/model.html
'
echo "The image runs demo and serve, and the one with a compiler runs a model of its own."
