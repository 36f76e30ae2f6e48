"""Exact fits of tables that come in chunks, from an iterator or from Dask."""
