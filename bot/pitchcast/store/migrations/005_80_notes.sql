-- The operator's own words. `kind` and `competition` are empty where any will do.
CREATE TABLE operator_notes (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    kind TEXT NOT NULL,
    competition TEXT NOT NULL,
    post TEXT  -- the key of the post that took it; NULL while it waits
);
