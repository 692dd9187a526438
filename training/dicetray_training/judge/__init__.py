"""Fitting the judge, once the networks are trained."""
