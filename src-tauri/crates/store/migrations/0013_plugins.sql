-- For each plugin from outside the user's folder, the digest of its files when the human trusted them.
CREATE TABLE trusted_plugins (
    -- Relative to the workspace if it is inside.
    path   TEXT PRIMARY KEY,
    digest TEXT NOT NULL
) STRICT;
