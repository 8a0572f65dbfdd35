"""A pool puts every club of some competitions on one scale, across divisions, countries, cups and years."""
