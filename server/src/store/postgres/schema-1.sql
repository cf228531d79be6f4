-- One row. It advances with the database's clock for as long as some node renews its lease.
CREATE TABLE clock (
    now_ms bigint NOT NULL,
    read_at timestamptz NOT NULL
);
INSERT INTO clock VALUES (0, clock_timestamp());

-- One row for each lease. A node that has lost one takes another, under a new epoch.
CREATE TABLE nodes (
    epoch bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url text NOT NULL,
    secret text NOT NULL,
    expires_at timestamptz NOT NULL
);

-- A room whose `owner` is not in `nodes` has none.
CREATE TABLE rooms (
    id bigserial PRIMARY KEY,
    code text NOT NULL UNIQUE,
    owner bigint,
    active_hour bigint NOT NULL
);
CREATE INDEX ON rooms (active_hour);

CREATE TABLE journal (
    room bigint NOT NULL,
    id bigserial,
    format bigint NOT NULL,
    is_checkpoint boolean NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (room, id)
);

-- The public rooms. They go with the lease of the node that listed them.
CREATE TABLE notices (
    code text PRIMARY KEY,
    epoch bigint NOT NULL REFERENCES nodes ON DELETE CASCADE,
    since bigserial,
    free_seat boolean NOT NULL,
    notice jsonb NOT NULL
);
CREATE INDEX ON notices (epoch);
CREATE INDEX ON notices ((NOT free_seat), since);

-- The tables from here on have the columns of the embedded store's, whose schema explains them.
CREATE TABLE cards (
    room bigint PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    listing text NOT NULL,
    guarded_board text,
    awaited text NOT NULL,
    changed_ms bigint NOT NULL
);

CREATE TABLE seats (
    room bigint NOT NULL REFERENCES rooms ON DELETE CASCADE,
    player text NOT NULL,
    PRIMARY KEY (room, player)
);
CREATE INDEX ON seats (player);

CREATE TABLE rounds (
    id bigserial PRIMARY KEY,
    key text NOT NULL UNIQUE,
    room text NOT NULL,
    number bigint NOT NULL,
    opens_ms bigint NOT NULL,
    replay bigint NOT NULL,
    summary text NOT NULL,
    UNIQUE (room, number)
);

CREATE TABLE replays (
    id bigint PRIMARY KEY,
    body text NOT NULL
);

CREATE TABLE plays (
    player text NOT NULL,
    round bigint NOT NULL,
    PRIMARY KEY (player, round)
);

CREATE TABLE tallies (
    player text NOT NULL,
    category text COLLATE "C" NOT NULL,
    played integer NOT NULL,
    won integer NOT NULL,
    streak integer NOT NULL,
    best_streak integer NOT NULL,
    best_ms bigint,
    best_round bigint,
    best_name text,
    PRIMARY KEY (player, category)
);
CREATE INDEX ON tallies (category, best_ms, best_round) WHERE best_ms IS NOT NULL;

CREATE TABLE rivalries (
    player text NOT NULL,
    rival text NOT NULL,
    name text NOT NULL,
    won integer NOT NULL,
    lost integer NOT NULL,
    drawn integer NOT NULL,
    last_round bigint NOT NULL,
    PRIMARY KEY (player, rival)
);
CREATE INDEX ON rivalries (player, last_round);

CREATE TABLE days (
    day text PRIMARY KEY,
    board text NOT NULL,
    entrants integer NOT NULL DEFAULT 0
);

CREATE TABLE first_tries (
    day text NOT NULL,
    player text NOT NULL,
    room text NOT NULL,
    number bigint NOT NULL,
    demerit bigint,
    round bigint,
    place text,
    PRIMARY KEY (day, player)
);
CREATE INDEX ON first_tries (day, demerit, round) WHERE demerit IS NOT NULL;
