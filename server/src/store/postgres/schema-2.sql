-- Nodes of release 1.0 go on running on this schema, so it only adds to theirs.

-- The newest format of journal entries that the node reads.
ALTER TABLE nodes ADD COLUMN format bigint NOT NULL DEFAULT 2;

-- The tables from here on have the columns of the embedded store's, whose schema explains them.
CREATE TABLE puzzles (
    code text PRIMARY KEY,
    author text NOT NULL,
    author_name text NOT NULL,
    title text NOT NULL,
    message text NOT NULL,
    width bigint NOT NULL,
    height bigint NOT NULL,
    mines bigint NOT NULL,
    difficulty bigint,
    filler text NOT NULL,
    public bigint NOT NULL,
    closed bigint NOT NULL DEFAULT 0,
    made_ms bigint NOT NULL,
    played_ms bigint NOT NULL,
    players bigint NOT NULL DEFAULT 0,
    clears bigint NOT NULL DEFAULT 0,
    seen_round bigint NOT NULL DEFAULT 0,
    source_room text,
    source_round bigint
);
CREATE INDEX ON puzzles (author);
CREATE INDEX ON puzzles (made_ms) WHERE public = 1;
CREATE INDEX ON puzzles (players, made_ms) WHERE public = 1;
CREATE INDEX ON puzzles (played_ms);
CREATE INDEX ON puzzles (source_room) WHERE source_room IS NOT NULL;

CREATE TABLE puzzle_players (
    puzzle text NOT NULL REFERENCES puzzles ON DELETE CASCADE,
    player text NOT NULL,
    name text NOT NULL,
    tries bigint NOT NULL,
    cleared bigint NOT NULL,
    tried_ms bigint NOT NULL,
    room text,
    number bigint NOT NULL,
    PRIMARY KEY (puzzle, player)
);
CREATE INDEX ON puzzle_players (puzzle, cleared, tried_ms);

ALTER TABLE rounds ADD COLUMN puzzle text, ADD COLUMN mine_hit bigint;
CREATE INDEX ON rounds (puzzle, id) WHERE puzzle IS NOT NULL;
CREATE INDEX ON rounds (puzzle, mine_hit) WHERE mine_hit IS NOT NULL;

CREATE TABLE players (
    player text PRIMARY KEY,
    name text NOT NULL
);

ALTER TABLE cards ADD COLUMN due_ms bigint;
CREATE INDEX ON cards (due_ms) WHERE due_ms IS NOT NULL;

CREATE TABLE results (
    player text NOT NULL,
    category text NOT NULL,
    round bigint NOT NULL,
    time_ms bigint,
    bv3 bigint,
    PRIMARY KEY (player, category, round)
);
CREATE INDEX ON results (player, category, time_ms) WHERE time_ms IS NOT NULL;
INSERT INTO results SELECT player, category, best_round, best_ms, NULL FROM tallies WHERE best_ms IS NOT NULL;

-- Points, as the room counts them. Release 1.0 kept only rounds, so each of those counts as one.
ALTER TABLE rivalries ADD COLUMN points_won bigint NOT NULL DEFAULT 0;
ALTER TABLE rivalries ADD COLUMN points_lost bigint NOT NULL DEFAULT 0;
UPDATE rivalries SET points_won = won, points_lost = lost;

CREATE TABLE replay_sizes (
    origin bigint NOT NULL,
    replay bigint NOT NULL,
    bytes bigint NOT NULL,
    PRIMARY KEY (origin, replay)
);
CREATE TABLE replay_usage (
    origin bigint PRIMARY KEY,
    bytes bigint NOT NULL
);
-- Older replays have no origin. As one share they would be the heaviest, and go first.
INSERT INTO replay_sizes SELECT -1 - id % 61, id, octet_length(body) FROM replays;
INSERT INTO replay_usage SELECT origin, sum(bytes) FROM replay_sizes GROUP BY origin;

CREATE TABLE restrictions (
    kind text NOT NULL,
    target text NOT NULL,
    value text NOT NULL,
    PRIMARY KEY (kind, target)
);

CREATE VIEW unranked AS SELECT target FROM restrictions WHERE kind IN ('unrank', 'bot');

CREATE TABLE reports (
    target text NOT NULL,
    reporter text NOT NULL,
    kind text NOT NULL,
    made_ms bigint NOT NULL,
    PRIMARY KEY (target, reporter)
);

CREATE TABLE admin_log (
    made_ms bigint NOT NULL,
    command text NOT NULL
);

CREATE TABLE orders (
    id bigint PRIMARY KEY,
    made_ms bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE order_replies (
    id bigint NOT NULL REFERENCES orders ON DELETE CASCADE,
    node text NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (id, node)
);
