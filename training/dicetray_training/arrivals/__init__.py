"""Fitting the model of arrivals to what really happened at the simulated table."""
