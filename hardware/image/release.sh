#!/usr/bin/env bash
# Pack all that a tray on Trixie needs to upgrade with no network, as FOLDER/dicetray-VERSION.tar. Prints its path.
set -euo pipefail
cd "$(dirname "$0")/../.."
pip=(.venv/bin/python -m pip --quiet) folder=$1 work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

platforms=(--platform manylinux2014_aarch64)
for minor in {17..41}; do platforms+=(--platform "manylinux_2_${minor}_aarch64"); done
"${pip[@]}" download --no-deps --only-binary=:all: --python-version 3.13 "${platforms[@]}" \
    --requirement hardware/locked/trixie.txt --dest "$work/wheels"
"${pip[@]}" wheel --no-deps --wheel-dir "$work/wheels" .
cp -r --parents hardware/{install.sh,settings.toml,system,locked/trixie.txt} LICENSE "$work"

release=$folder/$(basename "$work"/wheels/dicetray-*.whl -py3-none-any.whl).tar
mkdir -p "$folder"
tar --create --owner=0 --group=0 --file="$release" --directory="$work" LICENSE hardware wheels
echo "$release"
