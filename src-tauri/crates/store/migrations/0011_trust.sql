-- The digest of the workspace's own definitions, as they were when the human trusted them.
CREATE TABLE trust (
    only   INTEGER PRIMARY KEY CHECK (only = 1),
    digest TEXT NOT NULL
) STRICT;
