-- What the rules said: allow, ask or deny. NULL for a run from before they were applied.
ALTER TABLE runs ADD COLUMN verdict TEXT;
-- Who answered, if it asked.
ALTER TABLE runs ADD COLUMN approver TEXT;
-- JSON: the error that kept it from starting.
ALTER TABLE runs ADD COLUMN refusal TEXT;

-- What the human answered "always" to, for the whole workspace.
CREATE TABLE allowances (
    position   INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The ssh destination; empty on this machine.
    host       TEXT NOT NULL,
    permission TEXT NOT NULL,
    pattern    TEXT NOT NULL,
    UNIQUE (host, permission, pattern)
) STRICT;

CREATE TABLE policy (
    id                  INTEGER PRIMARY KEY CHECK (id = 1),
    preset              TEXT NOT NULL,
    -- 1 once the human has been offered to allow edits and the project's own commands.
    has_offered_project INTEGER NOT NULL
) STRICT;
INSERT INTO policy VALUES (1, 'careful', 0);
