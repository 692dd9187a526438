"""Setting a tray up and finding its faults: the work behind `calibrate` and `doctor`."""
