-- JSON: the check or the Schedule that it was run for.
ALTER TABLE runs ADD COLUMN cause TEXT;

ALTER TABLE spec_outputs ADD COLUMN kind TEXT NOT NULL DEFAULT 'summary';
-- A run's command, or a commit's subject.
ALTER TABLE spec_outputs ADD COLUMN detail TEXT;

-- By file rather than by node, so that a second node for it shows the same evidence and the same changes.
CREATE TABLE specs (
    -- The real path, relative to the workspace if it is inside.
    path      TEXT PRIMARY KEY,
    -- From the front matter.
    id        TEXT,
    -- JSON: the criteria as they were last seen.
    claims    TEXT NOT NULL,
    -- JSON: what agents changed in them, until the human accepts it.
    changes   TEXT NOT NULL,
    -- JSON: the checks that the human has been shown.
    previewed TEXT NOT NULL
) STRICT;

CREATE TABLE spec_evidence (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    spec     TEXT NOT NULL,
    text     TEXT NOT NULL,
    -- NULL for an attestation.
    command  TEXT,
    -- JSON.
    evidence TEXT NOT NULL
) STRICT;
CREATE INDEX spec_evidence_by_spec ON spec_evidence (spec);

-- One row, once the human has chosen the folders.
CREATE TABLE spec_roots (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    -- JSON.
    roots TEXT NOT NULL
) STRICT;

-- One row for each Schedule that is not paused.
CREATE TABLE schedule_cursors (
    node    TEXT PRIMARY KEY REFERENCES nodes (id) ON DELETE CASCADE,
    -- The settings that say when it fires. With others, the row does not count.
    timing  TEXT NOT NULL,
    -- Every occurrence up to this instant has been dealt with.
    through TEXT NOT NULL
) STRICT;

CREATE TABLE schedule_attempts (
    position  INTEGER PRIMARY KEY AUTOINCREMENT,
    node      TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE,
    -- NULL for Run now.
    due       TEXT,
    count     INTEGER NOT NULL,
    state     TEXT NOT NULL,
    at        TEXT NOT NULL,
    run       TEXT,
    exit_code INTEGER,
    reason    TEXT,
    -- 1 while the human has yet to see it.
    is_trouble INTEGER NOT NULL,
    UNIQUE (node, due)
) STRICT;
