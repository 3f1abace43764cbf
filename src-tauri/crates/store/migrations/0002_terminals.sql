-- 1 if the command is raw keys that were sent to a program.
ALTER TABLE runs ADD COLUMN keys INTEGER NOT NULL DEFAULT 0;
-- The ssh destination; NULL on this machine.
ALTER TABLE runs ADD COLUMN host TEXT;

CREATE TABLE terminal_histories (
    node TEXT PRIMARY KEY REFERENCES nodes (id) ON DELETE CASCADE,
    cols INTEGER NOT NULL,
    rows INTEGER NOT NULL,
    cwd  TEXT NOT NULL,
    -- Text with colour sequences, to be replayed at that size.
    text TEXT NOT NULL
) STRICT;
