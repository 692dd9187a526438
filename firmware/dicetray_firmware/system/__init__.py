"""The operating system of an installed tray: its Wi-Fi, power, clock and upgrades."""
