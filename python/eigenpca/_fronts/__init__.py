"""The functions that users call with a table: thin fronts on the one fit."""
