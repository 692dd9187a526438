"""Setting a tray up and finding its faults: the work behind `calibrate` and `doctor`.

A playing tray's menu calibrates with `advice.calibrate_from`.
"""
