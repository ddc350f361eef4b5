"""Feeds: files of records, as shops, networks and scrapers write them."""
