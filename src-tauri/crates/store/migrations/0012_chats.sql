-- What is in each chat's composer.
CREATE TABLE chat_drafts (
    node  TEXT PRIMARY KEY REFERENCES nodes (id) ON DELETE CASCADE,
    text  TEXT NOT NULL,
    -- JSON.
    files TEXT NOT NULL
) STRICT;
