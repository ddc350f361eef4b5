"""Guessing where a site that has no labels shows each attribute: a CRF, corrected by site knowledge."""
