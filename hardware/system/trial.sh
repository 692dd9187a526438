#!/usr/bin/env bash
# Keep a newly installed version if it comes up, or else bring back the old one. The status is 2 if it did not.
# After a power cut at any point, running this again ends the trial.
# shellcheck source=hardware/system/common.sh
source "$(dirname "$0")/common.sh"

# This is longer than the watchdog's patience, so a version that hangs as soon as it is up is noticed.
TRIAL_SECONDS=40

page_answers() {
    as_service /usr/bin/python3 -I - <<'PYTHON'
import json, pathlib, urllib.request

url = json.loads(pathlib.Path(".address").read_bytes())[0]
for path in ("/", "/api/state"):
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url + path, timeout=30).read()
PYTHON
}

comes_up() {
    systemctl start dicetray || return
    local run
    run=$(systemctl show --value -p InvocationID dicetray)
    sleep $TRIAL_SECONDS
    page_answers && [[ $(systemctl show --value -p InvocationID dicetray) == "$run" ]]
}

# Moves that were played on the new version are kept, unless it left the games in a form that the old cannot open.
choose_what_to_restore() {
    if as_service $BEFORE/program/bin/dicetray history --data $DATA >/dev/null; then
        printf '%s\n' './games.*' ./backups
    fi >$BEFORE/kept.new
    sync
    mv $BEFORE/kept.new $BEFORE/kept
    sync
}

restore_data() {
    if [[ ! -s $BEFORE/kept ]]; then as_service sh -c 'rm -rf games.* backups'; fi
    as_service tar --extract --exclude-from=$BEFORE/kept <$BEFORE/data.tar
}

remove_other_versions() {
    if [[ -d $BEFORE ]]; then mv -T $BEFORE "$(mktemp -d $PROGRAM/venv-XXXXXX)"; fi
    sync
    find $PROGRAM -maxdepth 1 -name 'venv-*' ! -path "$(readlink $PROGRAM/current)" -exec rm -rf {} +
}

roll_back() {
    # No version can come up while the Pi shuts down, so the trial is left to the next start.
    if [[ $(systemctl is-system-running) == stopping ]]; then exit 1; fi
    step "The new version did not come up, so the old one returns. Its last words were:"
    trap 'systemctl start --no-block dicetray' EXIT
    systemctl stop dicetray
    journalctl --unit=dicetray --boot --lines=40 --output=cat | grep -v "pairing code" || true
    [[ -e $BEFORE/kept ]] || choose_what_to_restore
    restore_data
    record failed "$release"
    make_current "$(readlink $BEFORE/program)"
    remove_other_versions
    exit 2
}

[[ -d $PROGRAM ]] || exit 0
take_lock
# A power cut just before or after a trial leaves nothing to try, but still a version to remove.
if [[ -d $BEFORE && ! $PROGRAM/current -ef $BEFORE/program ]]; then
    step "Trying the new version"
    release=$(cat $PROGRAM/current/release)
    if [[ -e $BEFORE/kept ]] || ! comes_up; then roll_back; fi
    record installed "$release"
fi
remove_other_versions
