"""Users' tables, labels and arguments, checked and put in the form that the core reads."""
