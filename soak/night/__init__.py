"""What `kills`, `faults` and `hours` are made of."""
