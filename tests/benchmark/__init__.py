"""Times the solver beside the alternatives. Run it with ``make bench``."""
