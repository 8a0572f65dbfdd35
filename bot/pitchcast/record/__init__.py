"""Many sources' reports in, one record per match out."""
