-- Where each hosted agent's CLI left off.
CREATE TABLE conversations (
    node    TEXT PRIMARY KEY REFERENCES nodes (id) ON DELETE CASCADE,
    -- With another driver or in another folder, the row does not count.
    driver  TEXT NOT NULL,
    folder  TEXT NOT NULL,
    id      TEXT NOT NULL,
    -- 1 while it is another node's, of which this one has yet to make its copy.
    is_fork INTEGER NOT NULL
) STRICT;

CREATE TABLE messages (
    position     INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT NOT NULL UNIQUE,
    recipient    TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE,
    -- A node's id, or 'human'. The node may be gone.
    sender       TEXT NOT NULL,
    sender_label TEXT NOT NULL,
    origin       TEXT NOT NULL,
    text         TEXT NOT NULL,
    status       TEXT NOT NULL,
    reason       TEXT,
    is_approved  INTEGER NOT NULL,
    sent_at      TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_recipient ON messages (recipient, status);
CREATE INDEX messages_by_status ON messages (status);
