#!/bin/sh
# The `dicetray` command of an installed tray. Commands that work on the service's data run as its user,
# so that the service can still read and change whatever they write.
program=/opt/dicetray/current/bin/dicetray

case "${1-}" in
calibrate | doctor | teach | history)
    case "$(id -un)" in
    dicetray) export DICETRAY_DATA=/var/lib/dicetray ;;
    root) exec runuser -u dicetray -- "$0" "$@" ;;
    *) exec sudo -u dicetray -- "$0" "$@" ;;
    esac
    # That user cannot enter a home folder, and opening the pins needs a working directory to return to.
    cd "$PWD" 2>/dev/null || cd /tmp || exit
    ;;
esac
exec $program "$@"
