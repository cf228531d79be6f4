-- Whatever a node writes is one call of one of these. So no lock is ever held while the database
-- waits for a node, which may have been paused.

-- The fence. Until the transaction ends the lease cannot be deleted, and so no room of it be taken.
CREATE FUNCTION hold_lease(node bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM nodes WHERE epoch = node AND expires_at > clock_timestamp() FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE 'the lease has run out' USING ERRCODE = 'SA001';
    END IF;
END $$;

-- Also ends the leases that have run out. A gap in which no node renewed counts for `longest_gap_ms` at most.
CREATE FUNCTION renew_lease(node bigint, lease_ms bigint, longest_gap_ms bigint, latest_ms bigint,
                            OUT reading bigint, OUT epochs bigint[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(node);
    UPDATE nodes SET expires_at = clock_timestamp() + lease_ms * interval '1 ms' WHERE epoch = node;
    DELETE FROM nodes WHERE epoch IN
        (SELECT epoch FROM nodes WHERE expires_at <= clock_timestamp() FOR UPDATE SKIP LOCKED);
    UPDATE clock SET read_at = clock_timestamp(), now_ms = greatest(now_ms, latest_ms,
        now_ms + least(longest_gap_ms, 1000 * extract(epoch FROM clock_timestamp() - read_at)))
    RETURNING now_ms INTO reading;
    epochs := ARRAY(SELECT epoch FROM nodes);
END $$;

-- Takes those of the rooms that have no owner, and names the owners of the others. The entries are
-- read afterwards: they may not fit in a paused node's socket, and the locks would wait with them.
CREATE FUNCTION claim_rooms(node bigint, codes text[])
RETURNS TABLE (code text, epoch bigint, url text, secret text) LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
    wanted rooms;
BEGIN
    PERFORM hold_lease(node);
    -- In one order for all nodes, so that two cannot wait for each other.
    FOR wanted IN SELECT * FROM rooms WHERE code = ANY (codes) ORDER BY id LOOP
        IF NOT EXISTS (SELECT FROM nodes WHERE epoch = wanted.owner) THEN
            UPDATE rooms SET owner = node WHERE id = wanted.id AND owner IS NOT DISTINCT FROM wanted.owner;
            SELECT owner INTO wanted.owner FROM rooms WHERE id = wanted.id;
        END IF;
        RETURN QUERY SELECT wanted.code, wanted.owner, max(url), max(secret)
            FROM nodes WHERE epoch = wanted.owner AND epoch <> node;
    END LOOP;
END $$;

-- Says for each write whether it was made. One fails where a new room's code is taken, or an old
-- room is not this node's.
CREATE FUNCTION write_rooms(node bigint, writes jsonb) RETURNS boolean[] LANGUAGE plpgsql AS $$
DECLARE
    w record;
    target bigint;
    hour bigint;
    made boolean[] := '{}';
    finished jsonb[] := '{}';
BEGIN
    PERFORM hold_lease(node);
    FOR w IN SELECT * FROM jsonb_to_recordset(writes)
        AS (kind text, code text, hour bigint, entries jsonb, card jsonb, rounds jsonb[], notice jsonb)
    LOOP
        IF w.kind = 'create' THEN
            INSERT INTO rooms (code, owner, active_hour) VALUES (w.code, node, w.hour)
            ON CONFLICT DO NOTHING RETURNING id, active_hour INTO target, hour;
        ELSE
            SELECT id, active_hour INTO target, hour FROM rooms WHERE code = w.code AND owner = node;
        END IF;
        made := made || FOUND;
        CONTINUE WHEN NOT FOUND;

        IF w.kind = 'post' AND w.notice IS NULL THEN
            DELETE FROM notices WHERE code = w.code;
        ELSIF w.kind = 'post' THEN
            INSERT INTO notices (code, epoch, free_seat, notice)
            VALUES (w.code, node, (w.notice -> 'listing' -> 'free_seat')::boolean, w.notice)
            ON CONFLICT (code) DO UPDATE SET free_seat = excluded.free_seat, notice = excluded.notice;
        ELSIF hour <> w.hour THEN
            UPDATE rooms SET active_hour = w.hour WHERE id = target;
        END IF;
        IF (w.entries -> 0 -> 'is_checkpoint')::boolean THEN
            DELETE FROM journal WHERE room = target;
        END IF;
        INSERT INTO journal (room, format, is_checkpoint, body)
        SELECT target, * FROM jsonb_to_recordset(w.entries) AS (format bigint, is_checkpoint boolean, body text);
        IF w.card IS NOT NULL THEN
            PERFORM write_card(target, w.card);
        END IF;
        finished := finished || w.rounds;
    END LOOP;

    -- Any two rounds may share a player's totals, so nodes take turns, for as short a time as can be.
    IF finished <> '{}' THEN
        PERFORM pg_advisory_xact_lock(1396789330, 2);
        PERFORM file_round(round) FROM unnest(finished) AS round;
    END IF;
    RETURN made;
END $$;

CREATE FUNCTION write_card(target bigint, card jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO cards
    VALUES (target, card ->> 'listing', card ->> 'guarded_board', card ->> 'awaited', (card -> 'changed_ms')::bigint)
    ON CONFLICT (room) DO UPDATE SET (listing, guarded_board, awaited, changed_ms) =
        (excluded.listing, excluded.guarded_board, excluded.awaited, excluded.changed_ms);
    DELETE FROM seats WHERE room = target AND NOT card -> 'people' ? player;
    INSERT INTO seats SELECT target, jsonb_array_elements_text(card -> 'people') ON CONFLICT DO NOTHING;
END $$;

CREATE FUNCTION file_round(finished jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    r record;
    s record;
    replay_id bigint;
    round_id bigint;
BEGIN
    SELECT * INTO r FROM jsonb_to_record(finished) AS (key text, room text, number bigint, opens_ms bigint,
        summary text, replay text, category text, ranked_on text, showings jsonb);
    IF EXISTS (SELECT FROM rounds WHERE room = r.room AND number = r.number) THEN
        RETURN;
    END IF;
    INSERT INTO replays SELECT coalesce(max(id), 0) + octet_length(r.replay), r.replay FROM replays
    RETURNING id INTO replay_id;
    INSERT INTO rounds (key, room, number, opens_ms, replay, summary)
    VALUES (r.key, r.room, r.number, r.opens_ms, replay_id, r.summary) RETURNING id INTO round_id;

    FOR s IN SELECT * FROM jsonb_to_recordset(r.showings)
        AS (player text, name text, won integer, time_ms bigint, demerit bigint, place text, rivals jsonb)
    LOOP
        INSERT INTO plays VALUES (s.player, round_id);
        INSERT INTO tallies AS t SELECT s.player, r.category, 1, s.won, s.won, s.won WHERE r.category IS NOT NULL
        ON CONFLICT (player, category) DO UPDATE SET played = t.played + 1, won = t.won + s.won,
            streak = (t.streak + 1) * s.won, best_streak = greatest(t.best_streak, (t.streak + 1) * s.won);
        UPDATE tallies SET best_ms = s.time_ms, best_round = round_id, best_name = s.name
        WHERE player = s.player AND category = r.category AND s.time_ms < coalesce(best_ms, s.time_ms + 1);

        INSERT INTO rivalries AS t
        SELECT s.player, rival, name, (lead > 0)::integer, (lead < 0)::integer, (lead = 0)::integer, round_id
        FROM jsonb_to_recordset(s.rivals) AS (rival text, name text, lead integer)
        ON CONFLICT (player, rival) DO UPDATE SET name = excluded.name, won = t.won + excluded.won,
            lost = t.lost + excluded.lost, drawn = t.drawn + excluded.drawn, last_round = round_id;

        UPDATE first_tries SET demerit = s.demerit, round = round_id, place = s.place
        WHERE day = r.ranked_on AND player = s.player AND round IS NULL;
        IF FOUND THEN
            UPDATE days SET entrants = entrants + 1 WHERE day = r.ranked_on;
        END IF;
    END LOOP;
END $$;
