highest_level: int
