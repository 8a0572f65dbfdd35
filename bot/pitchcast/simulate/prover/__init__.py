"""Proves what a table has settled. `templates/site/js/what-if/prover` is its port, file for file."""
