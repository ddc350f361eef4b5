"""Site knowledge: wrappers learnt from a few pages of a site, and guessed for sites with no labels."""
