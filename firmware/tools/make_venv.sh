#!/bin/sh
# Makes .venv with a Python that dicetray can be installed on: the one that is named, or else the first that serves.
set -u

# A new Python gets its onnxruntime some months after its release, so past this version pip is asked.
KNOWN_TO_SERVE="3, 14"

venv_serves() {
    .venv/bin/python -c "import pip, sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= ($KNOWN_TO_SERVE))" ||
        .venv/bin/python -m pip install --quiet --dry-run --no-deps --only-binary :all: onnxruntime
}

if [ -x .venv/bin/pip ] && venv_serves 2>/dev/null; then
    exit 0
fi

[ $# -gt 0 ] || set -- python3 python3.14 python3.13 python3.12 python3.11 python
reason="dicetray needs Python 3.11 or later"
for python in "$@"; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
    if ! "$python" -m venv --clear .venv >/dev/null 2>&1; then
        reason="$("$python" -V) cannot make a virtual environment: on Debian, apt install python3-venv"
    elif venv_serves 2>/dev/null; then
        exit 0
    else
        reason="onnxruntime, which dicetray needs, has no build for $("$python" -V): install Python 3.13"
    fi
    rm -rf .venv
done
echo "$reason. If you have one that serves, name it, as in: make run PYTHON=python3.13" >&2
exit 1
