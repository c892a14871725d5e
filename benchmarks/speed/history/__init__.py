"""Fills an empty site: a short while is lived through the real code, and then repeated."""
