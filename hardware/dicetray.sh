#!/bin/sh
# The `dicetray` command of an installed tray. Commands that work on the service's data run as its user,
# so that the service can still read and change whatever they write.
program=/opt/dicetray/current/bin/dicetray

case "${1-}" in
calibrate | doctor | teach | history)
    set -- env ORT_DISABLE_TELEMETRY=1 DICETRAY_DATA=/var/lib/dicetray $program "$@"
    case "$(id -un)" in
    dicetray) exec "$@" ;;
    root) exec runuser -u dicetray -- "$@" ;;
    *) exec sudo -u dicetray -- "$@" ;;
    esac
    ;;
esac
exec env ORT_DISABLE_TELEMETRY=1 $program "$@"
