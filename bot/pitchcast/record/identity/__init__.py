"""Decides which spellings are one club, asks the operator when it cannot, and gives ids that last."""
