-- These functions keep their names and arguments, and do their new work around the earlier version.

-- A room that the asking node could not read goes to one that can, if there is any.
ALTER FUNCTION claim_rooms RENAME TO claim_readable_rooms;
CREATE FUNCTION claim_rooms(node bigint, codes text[])
    RETURNS TABLE (code text, epoch bigint, url text, secret text) LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
    wanted record;
BEGIN
    PERFORM hold_lease(node);
    FOR wanted IN
        SELECT id, owner, (SELECT max(format) FROM journal WHERE room = rooms.id) AS format
        FROM rooms WHERE code = ANY (codes) AND NOT EXISTS (SELECT FROM nodes WHERE epoch = owner) ORDER BY id
    LOOP
        UPDATE rooms SET owner = (
            SELECT epoch FROM nodes WHERE format >= wanted.format AND expires_at > clock_timestamp()
            ORDER BY epoch = node DESC LIMIT 1)
        WHERE id = wanted.id AND owner IS NOT DISTINCT FROM wanted.owner;
    END LOOP;
    RETURN QUERY SELECT * FROM claim_readable_rooms(node, codes);
END $$;

ALTER FUNCTION file_round RENAME TO add_round;
CREATE FUNCTION file_round(finished jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    r record;
    s record;
BEGIN
    -- Closing and deleting lock the puzzle first too, so neither can deadlock with this.
    PERFORM FROM puzzles WHERE code = finished ->> 'puzzle' FOR UPDATE;
    IF EXISTS (SELECT FROM rounds WHERE room = finished ->> 'room' AND number = (finished ->> 'number')::bigint) THEN
        RETURN;
    END IF;
    PERFORM add_round(finished);
    SELECT * INTO r FROM jsonb_to_record(finished) AS (key text, room text, origin bigint, category text, puzzle text, mine_hit bigint, showings jsonb);
    WITH added AS (
        INSERT INTO replay_sizes SELECT coalesce(r.origin, 0), replay, octet_length(finished ->> 'replay')
        FROM rounds WHERE key = r.key ON CONFLICT DO NOTHING RETURNING origin, bytes
    ) INSERT INTO replay_usage AS u SELECT * FROM added ON CONFLICT (origin) DO UPDATE SET bytes = u.bytes + excluded.bytes;
    INSERT INTO results SELECT player, r.category, id, time_ms, bv3
        FROM rounds, jsonb_to_recordset(r.showings) AS (player text, time_ms bigint, bv3 bigint)
        WHERE key = r.key AND r.category IS NOT NULL ON CONFLICT DO NOTHING;
    UPDATE rivalries t SET points_won = points_won + (coalesce(point, lead) > 0)::integer,
                           points_lost = points_lost + (coalesce(point, lead) < 0)::integer
        FROM jsonb_to_recordset(r.showings) AS own (player text, rivals jsonb),
             jsonb_to_recordset(own.rivals) AS other (rival text, lead integer, point integer)
        WHERE t.player = own.player AND t.rival = other.rival;
    UPDATE rounds SET puzzle = r.puzzle, mine_hit = r.mine_hit WHERE key = r.key AND r.puzzle IS NOT NULL;
    FOR s IN SELECT * FROM jsonb_to_recordset(r.showings) AS (player text, won integer) WHERE r.puzzle IS NOT NULL LOOP
        UPDATE puzzles SET clears = clears + 1 WHERE code = r.puzzle AND s.won = 1
            AND EXISTS (SELECT FROM puzzle_players WHERE puzzle = r.puzzle AND player = s.player AND cleared = 0);
        UPDATE puzzle_players SET cleared = greatest(cleared, s.won), room = nullif(room, r.room)
            WHERE puzzle = r.puzzle AND player = s.player;
    END LOOP;
END $$;

ALTER FUNCTION write_card RENAME TO write_listing;
CREATE FUNCTION write_card(target bigint, card jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM write_listing(target, card);
    UPDATE cards SET due_ms = (card ->> 'due_ms')::bigint
        WHERE room = target AND due_ms IS DISTINCT FROM (card ->> 'due_ms')::bigint;
END $$;
