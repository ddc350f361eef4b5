"""Offers over time, worked out from all captures of a site, so that the order in which they came has no effect."""
