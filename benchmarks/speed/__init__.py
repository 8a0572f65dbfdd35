"""`make bench`: time and memory, against release 0.2.0."""
