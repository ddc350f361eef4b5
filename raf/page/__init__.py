"""One page as regions, markup and tokens, and the pages of a site as sources."""
