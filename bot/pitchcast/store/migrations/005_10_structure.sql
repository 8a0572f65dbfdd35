-- Matches now carry their structure, so each competition's record is made again at its next cycle.
UPDATE merges SET summary = json_replace(CAST(summary AS TEXT), '$[0]', '');
