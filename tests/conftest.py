"""Hypothesis is seeded and quick, unless pytest is given `--hypothesis-profile=long`."""

from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("quick"), max_examples=1500, derandomize=False, print_blob=True
)
settings.load_profile("quick")
