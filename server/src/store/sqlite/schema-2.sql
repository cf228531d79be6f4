-- An entry is dead once its room has gone, or has a later checkpoint as its `base`.
ALTER TABLE journal ADD COLUMN room INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rooms ADD COLUMN base INTEGER NOT NULL DEFAULT 0;
WITH RECURSIVE chain (room, id) AS (
    SELECT id, head FROM rooms
    UNION
    SELECT chain.room, previous FROM chain JOIN journal USING (id)
)
UPDATE journal SET room = chain.room FROM chain WHERE chain.id = journal.id;
UPDATE rooms SET base = last.id
FROM (SELECT room, max(id) AS id FROM journal WHERE is_checkpoint GROUP BY room) AS last WHERE last.room = rooms.id;

-- The entry up to which dead ones have been deleted in this pass over the journal.
ALTER TABLE clock ADD COLUMN swept_to INTEGER NOT NULL DEFAULT 0;

-- What lists show of a room, so that it need not be loaded for them. It is kept out of `rooms`,
-- whose rows change often and so are best small. `awaited` is a JSON array of players.
CREATE TABLE cards (
    room INTEGER PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    listing TEXT NOT NULL,
    guarded_board TEXT,
    awaited TEXT NOT NULL,
    changed_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE seats (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    player TEXT NOT NULL,
    PRIMARY KEY (room, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_player ON seats (player);

-- A round outlives its room and its replay.
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    room TEXT NOT NULL,
    number INTEGER NOT NULL,
    opens_ms INTEGER NOT NULL,
    replay INTEGER NOT NULL,
    summary TEXT NOT NULL,
    UNIQUE (room, number)
) STRICT;

-- The id is the number of bytes written up to the end of this replay, so the oldest past a total
-- size are a range of ids.
CREATE TABLE replays (
    id INTEGER PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE plays (
    player TEXT NOT NULL,
    round INTEGER NOT NULL,
    PRIMARY KEY (player, round)
) STRICT, WITHOUT ROWID;

CREATE TABLE tallies (
    player TEXT NOT NULL,
    category TEXT NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    best_ms INTEGER,
    best_round INTEGER,
    best_name TEXT,
    PRIMARY KEY (player, category)
) STRICT, WITHOUT ROWID;
CREATE INDEX tallies_by_time ON tallies (category, best_ms, best_round) WHERE best_ms IS NOT NULL;

CREATE TABLE rivalries (
    player TEXT NOT NULL,
    rival TEXT NOT NULL,
    name TEXT NOT NULL,
    won INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    drawn INTEGER NOT NULL,
    last_round INTEGER NOT NULL,
    PRIMARY KEY (player, rival)
) STRICT, WITHOUT ROWID;
CREATE INDEX rivalries_by_age ON rivalries (player, last_round);

CREATE TABLE days (
    day TEXT PRIMARY KEY,
    board TEXT NOT NULL,
    entrants INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Made when the board is handed out. The last three columns are filled when the attempt ends.
CREATE TABLE first_tries (
    day TEXT NOT NULL,
    player TEXT NOT NULL,
    room TEXT NOT NULL,
    number INTEGER NOT NULL,
    demerit INTEGER,
    round INTEGER,
    place TEXT,
    PRIMARY KEY (day, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX first_tries_by_merit ON first_tries (day, demerit, round) WHERE demerit IS NOT NULL;
