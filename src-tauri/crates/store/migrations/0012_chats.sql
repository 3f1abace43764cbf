-- What is in each chat's composer.
CREATE TABLE chat_drafts (
    node  TEXT PRIMARY KEY REFERENCES nodes (id) ON DELETE CASCADE,
    text  TEXT NOT NULL,
    -- JSON.
    files TEXT NOT NULL
) STRICT;

-- For a conversation with an ACP agent or Pi: that program's own copy of it.
CREATE TABLE program_sessions (
    session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    driver  TEXT NOT NULL,
    folder  TEXT NOT NULL,
    id      TEXT NOT NULL,
    mode    TEXT,
    cost    REAL NOT NULL
) STRICT;
