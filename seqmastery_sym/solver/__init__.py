"""Two algorithms: the paper's recursion, and the band solver that proves its table."""
