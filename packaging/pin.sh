#!/bin/sh
# Rewrites the pinned versions from pyproject.toml, for every platform and Python 3.11 and later.
# Needs uv. Existing pins are kept unless you pass --upgrade.
set -eu
cd "$(dirname "$0")/.."

pin() {
    uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
        --custom-compile-command packaging/pin.sh "$@"
}

pin "$@" --extra models --extra cells --extra dev -o packaging/requirements-dev.txt
pin "$@" -c packaging/requirements-dev.txt -o packaging/requirements.txt
pin "$@" -c packaging/requirements-dev.txt --extra models --extra cells --group bundle \
    -o packaging/requirements-bundle.txt
