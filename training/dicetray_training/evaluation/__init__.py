"""`make evaluate`: how well a set of weights reads, beside the earlier releases."""
