-- The limit at which a run was stopped: time or output.
ALTER TABLE runs ADD COLUMN stopped_by TEXT;

-- What a guarded file held before a change that the human has yet to answer for.
CREATE TABLE alerts (
    node     TEXT PRIMARY KEY REFERENCES nodes (id) ON DELETE CASCADE,
    path     TEXT NOT NULL,
    -- JSON: the ids of the agents that were running.
    agents   TEXT NOT NULL,
    -- NULL if the file did not exist.
    original BLOB
) STRICT;
