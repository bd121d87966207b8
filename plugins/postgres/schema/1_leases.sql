-- Claims and releases do not wait for the disk. If a crash of the server undoes a claim, its holder's
-- next write is refused; if it undoes a release, the holder finds the lease in its next round and releases it again.

-- openclaw_release ends leases. It returns the names that are free now, and the queues of lanes that have work left.
CREATE FUNCTION openclaw_release(_tokens bigint[]) RETURNS TABLE (_named boolean, _name bytea)
LANGUAGE plpgsql AS $$
BEGIN
	PERFORM FROM openclaw_leases WHERE token = ANY (_tokens) ORDER BY named, queue, name FOR UPDATE;
	IF NOT FOUND THEN
		RETURN;
	END IF;
	PERFORM set_config('synchronous_commit', 'off', true);
	RETURN QUERY WITH
		emptied AS (DELETE FROM openclaw_leases WHERE token = ANY (_tokens) AND head IS NULL RETURNING named, name),
		freed AS (
			UPDATE openclaw_leases SET token = NULL, holder = NULL, expires = NULL, waiting = due <> 0
			WHERE token = ANY (_tokens) AND head IS NOT NULL RETURNING queue
		)
	SELECT true, name FROM emptied WHERE named UNION SELECT false, queue FROM freed;
END $$;

-- openclaw_claim leases a lane, and waits for no lock. Called again with the same token, it gives the same lane.
-- Without a lane it returns when to ask again, which is _now if one was only locked at the moment.
CREATE FUNCTION openclaw_claim(
	_queue bytea, _now bigint, _ttl interval, _token bigint, _holder bigint,
	OUT _lane bytea, OUT _next_due bigint, OUT _lapsed boolean
) LANGUAGE plpgsql AS $$
DECLARE
	_tokens bigint[];
	_row tid;
BEGIN
	_lapsed := false;
	SELECT name INTO _lane FROM openclaw_leases WHERE token = _token;
	IF FOUND THEN
		RETURN;
	END IF;
	PERFORM set_config('synchronous_commit', 'off', true);

	_tokens := ARRAY(SELECT token FROM openclaw_leases WHERE expires <= now() AND queue = _queue AND NOT named FOR UPDATE SKIP LOCKED);
	IF cardinality(_tokens) > 0 THEN
		_lapsed := EXISTS (SELECT FROM openclaw_release(_tokens));
	END IF;

	FOR _row IN SELECT ctid FROM openclaw_leases WHERE token IS NULL AND waiting AND queue = _queue AND due <= _now FOR UPDATE SKIP LOCKED LOOP
		UPDATE openclaw_leases SET waiting = false WHERE ctid = _row;
	END LOOP;

	SELECT name INTO _lane FROM openclaw_leases WHERE token IS NULL AND NOT waiting AND queue = _queue AND due <= _now
	ORDER BY head LIMIT 1 FOR UPDATE SKIP LOCKED;
	IF FOUND THEN
		UPDATE openclaw_leases SET token = _token, holder = _holder, expires = clock_timestamp() + _ttl
		WHERE openclaw_digest(queue, name) = openclaw_digest(_queue, _lane) AND NOT named;
		RETURN;
	END IF;
	-- A lane that is no longer waiting can still lie ahead for a replica whose clock is behind.
	SELECT greatest(min(due), _now) INTO _next_due FROM (
		(SELECT due FROM openclaw_leases WHERE token IS NULL AND waiting AND queue = _queue ORDER BY due LIMIT 1)
		UNION ALL SELECT due FROM openclaw_leases WHERE token IS NULL AND NOT waiting AND queue = _queue
	) AS free HAVING count(*) > 0;
END $$;
