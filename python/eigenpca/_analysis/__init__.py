"""Analyses that start from a fitted result."""
