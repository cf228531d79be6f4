-- "SAPR"
PRAGMA application_id = 1396789330;

-- One row. `writes` makes every commit change it, so that a health check really reaches the disk.
CREATE TABLE clock (
    now_ms INTEGER NOT NULL,
    writes INTEGER NOT NULL
) STRICT;
INSERT INTO clock VALUES (0, 0);

-- The entries of all rooms, in the order written. Each points to the one before it in its room, so
-- a commit touches the last pages only and no index by room is needed.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    previous INTEGER,
    format INTEGER NOT NULL,
    is_checkpoint INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;

-- `head` is the room's last entry, as of `clock.heads_saved_to`.
-- `active_hour` is coarse so that few moves change its index.
CREATE TABLE rooms (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    head INTEGER NOT NULL,
    active_hour INTEGER NOT NULL
) STRICT;
CREATE INDEX rooms_by_activity ON rooms (active_hour);
