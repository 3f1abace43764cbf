-- The built-in agent's conversations. Like runs they outlive their node; `conversations` names its current one.
CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    node       TEXT NOT NULL,
    parent     TEXT REFERENCES sessions (id) ON DELETE CASCADE,
    -- Milliseconds since 1970.
    updated_at INTEGER NOT NULL,
    -- JSON.
    body       TEXT NOT NULL
) STRICT;
CREATE INDEX sessions_by_parent ON sessions (parent);

CREATE TABLE chat_messages (
    session   TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    -- 1 until it has an ending. At a start, such a row was left by a crash.
    is_open   INTEGER NOT NULL,
    -- For a compaction, the first message that it does not stand in for.
    kept_from INTEGER,
    -- JSON.
    body      TEXT NOT NULL,
    PRIMARY KEY (session, position)
) STRICT;
CREATE INDEX chat_messages_open ON chat_messages (session) WHERE is_open;

-- The whole of each output that the model was given cut.
CREATE TABLE call_outputs (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    call    TEXT NOT NULL,
    text    TEXT NOT NULL,
    PRIMARY KEY (session, call)
) STRICT;

CREATE TABLE spending (
    -- Empty for the workspace.
    node  TEXT PRIMARY KEY,
    -- JSON, both.
    usage TEXT NOT NULL,
    cap   TEXT NOT NULL
) STRICT;

ALTER TABLE messages ADD COLUMN steers INTEGER NOT NULL DEFAULT 0;

-- What is attached to a message, until it is delivered.
CREATE TABLE message_files (
    node    TEXT NOT NULL,
    message TEXT PRIMARY KEY REFERENCES messages (id) ON DELETE CASCADE,
    -- JSON.
    files   TEXT NOT NULL
) STRICT;
