"""Makes a competition's record, with one entry for each match, from what all its sources say."""
