#!/usr/bin/env bash
# Lock the newest libraries that suit each Raspberry Pi OS. numpy is left out, because it must be the system's.
set -euo pipefail
cd "$(dirname "$0")/../.."

# lock SUITE PYTHON NUMPY
lock() {
    echo "numpy==$3" | .venv/bin/uv pip compile --quiet --no-header --no-annotate --only-binary=:all: \
        --python-version "$2" --python-platform aarch64-manylinux_2_36 --constraints - --no-emit-package numpy \
        pyproject.toml >"hardware/locked/$1.txt"
}

lock bookworm 3.11 1.24.2
lock trixie 3.13 2.2.4
