"""What `kills`, `faults` and `hours` share: the tray's process, its disk, fake parts and the trials."""
