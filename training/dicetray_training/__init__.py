"""Scene making, training and evaluation. Not shipped in the wheel."""
