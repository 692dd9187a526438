"""`make check-boot`: the card image, booted as a Pi 3 under qemu. Nothing here reaches any network."""
