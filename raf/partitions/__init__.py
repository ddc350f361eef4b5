"""Cutting a large collection into partitions, each of which is matched like a small one.

Every page is searched for in the whole collection, and the cuts go where neighbours are least alike.
"""
