-- Like runs, turns outlive their node, so undoing its removal finds them again. They go by age and size.
CREATE TABLE turns (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    node     TEXT NOT NULL,
    ended_at TEXT NOT NULL,
    -- The size of the saved copies that it needs.
    bytes    INTEGER NOT NULL,
    undone   INTEGER NOT NULL,
    -- JSON.
    summary  TEXT NOT NULL,
    -- JSON: the hashes of those copies.
    objects  TEXT NOT NULL,
    -- JSON: each file before and after.
    details  TEXT NOT NULL
) STRICT;
CREATE INDEX turns_by_node ON turns (node);
