-- Each platform has its own copy of a post. Until now, every post was Telegram's.
CREATE TABLE posts_by_platform (
    id INTEGER PRIMARY KEY,
    platform TEXT NOT NULL,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,         -- names it to the operator
    scores TEXT NOT NULL,        -- JSON: the results as posted, so that an edit can say what changed
    queued_at TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    competition TEXT NOT NULL,
    captioned INTEGER NOT NULL,  -- its first message is a picture's caption
    UNIQUE (key, platform)
);
INSERT INTO posts_by_platform
SELECT id, 'telegram', key, kind, title, scores, queued_at, expires_at, competition, captioned FROM posts;
DROP TABLE posts;
ALTER TABLE posts_by_platform RENAME TO posts;

UPDATE state SET document = json_set(document, '$.restored_at', json_extract(document, '$.receipts_lost'));
-- A chat that is held up is now known by its id, which only the config has. Its next failure is told afresh.
UPDATE state SET document = json_remove(document, '$.pauses');
DELETE FROM problems WHERE scope = ':outbox' AND key NOT LIKE 'post/%';

-- The latest posts of each competition, whole, for its share page.
CREATE TABLE shared_posts (
    key TEXT PRIMARY KEY,
    competition TEXT NOT NULL,
    due_at TEXT NOT NULL,
    html TEXT NOT NULL,
    picture BLOB
);
