CREATE TABLE groups (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id       TEXT NOT NULL UNIQUE,
    label    TEXT NOT NULL,
    x        REAL NOT NULL,
    y        REAL NOT NULL,
    width    REAL NOT NULL,
    height   REAL NOT NULL
) STRICT;

-- Text that has not been saved.
CREATE TABLE drafts (
    node    TEXT PRIMARY KEY REFERENCES nodes (id) ON DELETE CASCADE,
    -- NULL if there was no file.
    version TEXT,
    content TEXT NOT NULL
) STRICT;

-- A Note's text from before an agent replaced it.
CREATE TABLE note_replacements (
    node           TEXT PRIMARY KEY REFERENCES nodes (id) ON DELETE CASCADE,
    actor          TEXT NOT NULL,
    at             TEXT NOT NULL,
    text           TEXT NOT NULL,
    -- 1 if the human has written in the Note since.
    has_more_input INTEGER NOT NULL DEFAULT 0
) STRICT;
