"""From identifiers to products and models (section 6)."""
