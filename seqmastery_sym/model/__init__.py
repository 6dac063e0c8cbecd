"""The testing problem as data: prior, loss, costs, and the rules that answer it."""
