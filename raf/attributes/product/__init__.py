"""Titles, brands, prices and specifications of product pages, learnt with no labels."""
