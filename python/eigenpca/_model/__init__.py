"""The fitted model, the result that shows it, and the fit that makes it."""
