"""Tables and results as R prints them. The formatters load on first use."""
