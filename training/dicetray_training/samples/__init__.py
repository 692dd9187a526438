"""What the networks learn from: rendered scenes and real photos, made into augmented batches."""
