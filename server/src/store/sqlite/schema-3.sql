-- A puzzle's board and ranking are in `days` and `first_tries`, under its code in place of a date.
-- `seen_round` is the last round that its author has looked at. `source_room` and `source_round` name
-- the finished round whose board it is.
CREATE TABLE puzzles (
    code TEXT PRIMARY KEY,
    author TEXT NOT NULL,
    author_name TEXT NOT NULL,
    title TEXT NOT NULL,
    message TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    mines INTEGER NOT NULL,
    difficulty INTEGER,
    filler TEXT NOT NULL,
    public INTEGER NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    made_ms INTEGER NOT NULL,
    played_ms INTEGER NOT NULL,
    players INTEGER NOT NULL DEFAULT 0,
    clears INTEGER NOT NULL DEFAULT 0,
    seen_round INTEGER NOT NULL DEFAULT 0,
    source_room TEXT,
    source_round INTEGER
) STRICT;
CREATE INDEX puzzles_by_author ON puzzles (author);
CREATE INDEX puzzles_by_age ON puzzles (made_ms) WHERE public = 1;
CREATE INDEX puzzles_by_players ON puzzles (players, made_ms) WHERE public = 1;
CREATE INDEX puzzles_by_last_play ON puzzles (played_ms);
CREATE INDEX puzzles_by_source ON puzzles (source_room) WHERE source_room IS NOT NULL;

-- Everyone but the author who has begun an attempt. `room` and `number` name the one that is running.
CREATE TABLE puzzle_players (
    puzzle TEXT NOT NULL REFERENCES puzzles ON DELETE CASCADE,
    player TEXT NOT NULL,
    name TEXT NOT NULL,
    tries INTEGER NOT NULL,
    cleared INTEGER NOT NULL,
    tried_ms INTEGER NOT NULL,
    room TEXT,
    number INTEGER NOT NULL,
    PRIMARY KEY (puzzle, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX puzzle_players_by_age ON puzzle_players (puzzle, cleared, tried_ms);

-- `mine_hit` is the number of the cell that ended an attempt at a puzzle.
ALTER TABLE rounds ADD COLUMN puzzle TEXT;
ALTER TABLE rounds ADD COLUMN mine_hit INTEGER;
CREATE INDEX rounds_by_puzzle ON rounds (puzzle, id) WHERE puzzle IS NOT NULL;
CREATE INDEX rounds_by_mine ON rounds (puzzle, mine_hit) WHERE mine_hit IS NOT NULL;

-- Lists show this name in place of the one that a player had at the time.
CREATE TABLE players (
    player TEXT PRIMARY KEY,
    name TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- `rooms.head` is exact up to this journal id. If a room has later entries, the newest is its true head.
ALTER TABLE clock ADD COLUMN heads_saved_to INTEGER NOT NULL DEFAULT 0;
UPDATE clock SET heads_saved_to = (SELECT coalesce(max(id), 0) FROM journal);

-- When a time limit falls due, by the game clock.
ALTER TABLE cards ADD COLUMN due_ms INTEGER;
CREATE INDEX cards_by_due_time ON cards (due_ms) WHERE due_ms IS NOT NULL;

-- A player's rounds by category, with the time of each win that counts. Release 1.0 kept only the best.
CREATE TABLE results (
    player TEXT NOT NULL,
    category TEXT NOT NULL,
    round INTEGER NOT NULL,
    time_ms INTEGER,
    bv3 INTEGER,
    PRIMARY KEY (player, category, round)
) STRICT, WITHOUT ROWID;
CREATE INDEX results_by_time ON results (player, category, time_ms) WHERE time_ms IS NOT NULL;
INSERT INTO results SELECT player, category, best_round, best_ms, NULL FROM tallies WHERE best_ms IS NOT NULL;

-- Points, as the room counts them. Release 1.0 kept only rounds, so each of those counts as one.
ALTER TABLE rivalries ADD COLUMN points_won INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rivalries ADD COLUMN points_lost INTEGER NOT NULL DEFAULT 0;
UPDATE rivalries SET points_won = won, points_lost = lost;

-- Whose share each replay counts against, and the total of each share. An origin is a hash of an address.
CREATE TABLE replay_sizes (
    origin INTEGER NOT NULL,
    replay INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    PRIMARY KEY (origin, replay)
) STRICT, WITHOUT ROWID;
CREATE TABLE replay_usage (
    origin INTEGER PRIMARY KEY,
    bytes INTEGER NOT NULL
) STRICT;
-- Older replays have no origin. As one share they would be the heaviest, and go first.
INSERT INTO replay_sizes SELECT -1 - id % 61, id, octet_length(body) FROM replays;
INSERT INTO replay_usage SELECT origin, sum(bytes) FROM replay_sizes GROUP BY origin;

-- What the operator has decided about a player or a network: `ban`, `name` (which is `value`) or `unrank`.
CREATE TABLE restrictions (
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, target)
) STRICT, WITHOUT ROWID;

CREATE VIEW unranked AS SELECT target FROM restrictions WHERE kind IN ('unrank', 'bot');

CREATE TABLE reports (
    target TEXT NOT NULL,
    reporter TEXT NOT NULL,
    kind TEXT NOT NULL,
    made_ms INTEGER NOT NULL,
    PRIMARY KEY (target, reporter)
) STRICT, WITHOUT ROWID;

CREATE TABLE admin_log (
    made_ms INTEGER NOT NULL,
    command TEXT NOT NULL
) STRICT;

-- An admin command reaches the running servers through these two. Their rows last only while it runs.
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    made_ms INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE TABLE order_replies (
    id INTEGER NOT NULL REFERENCES orders ON DELETE CASCADE,
    node TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (id, node)
) STRICT;
