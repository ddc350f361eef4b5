"""What people decide about links, and which links to put before them."""
