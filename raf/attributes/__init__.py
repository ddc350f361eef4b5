"""Attribute extraction with site knowledge (Kshirsagar et al.): from labels of a few sites, or from none."""
