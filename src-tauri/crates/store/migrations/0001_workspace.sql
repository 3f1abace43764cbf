CREATE TABLE nodes (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id       TEXT NOT NULL UNIQUE,
    label    TEXT NOT NULL,
    x        REAL NOT NULL,
    y        REAL NOT NULL,
    width    REAL NOT NULL,
    height   REAL NOT NULL,
    -- JSON: the kind and its settings.
    settings TEXT NOT NULL
) STRICT;

CREATE TABLE connections (
    position  INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    a         TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE,
    b         TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE,
    env       TEXT,
    guardrail TEXT
) STRICT;
CREATE INDEX connections_by_a ON connections (a);
CREATE INDEX connections_by_b ON connections (b);

CREATE TABLE rules (
    position   INTEGER PRIMARY KEY AUTOINCREMENT,
    -- NULL for the workspace's own rules.
    agent      TEXT REFERENCES nodes (id) ON DELETE CASCADE,
    permission TEXT NOT NULL,
    pattern    TEXT NOT NULL,
    action     TEXT NOT NULL
) STRICT;

-- The record outlives the nodes that it names, so these are not foreign keys.
CREATE TABLE runs (
    position    INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE,
    actor       TEXT NOT NULL,
    actor_label TEXT NOT NULL,
    terminal    TEXT NOT NULL,
    cwd         TEXT NOT NULL,
    command     TEXT NOT NULL,
    status      TEXT NOT NULL,
    exit_code   INTEGER,
    started_at  TEXT NOT NULL,
    ended_at    TEXT
) STRICT;
CREATE INDEX runs_unfinished ON runs (status) WHERE ended_at IS NULL;

-- Apart from the runs, so that listing them never reads their output.
CREATE TABLE run_outputs (
    run       TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    truncated INTEGER NOT NULL,
    text      TEXT NOT NULL
) STRICT;

CREATE TABLE spec_outputs (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    node     TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE,
    actor    TEXT NOT NULL,
    text     TEXT NOT NULL,
    at       TEXT NOT NULL
) STRICT;
CREATE INDEX spec_outputs_by_node ON spec_outputs (node);

-- One row, once the canvas has been looked at.
CREATE TABLE viewport (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    x    REAL NOT NULL,
    y    REAL NOT NULL,
    zoom REAL NOT NULL
) STRICT;
