-- These functions make each write one round trip. They rely on READ COMMITTED:
-- a statement that follows a lock sees all that the lock's last holder wrote.

-- openclaw_take_receipt fails for a write that was made before, and waits for one that is still under way.
CREATE FUNCTION openclaw_take_receipt(_replica bigint, _slot integer, _serial bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
	INSERT INTO openclaw_receipts AS r VALUES (_replica, _slot, _serial, 0, now())
	ON CONFLICT (replica, slot) DO UPDATE SET serial = _serial, added = 0, written = now() WHERE r.serial < _serial;
	IF NOT FOUND THEN
		RAISE 'this write has been made already' USING ERRCODE = 'OC001',
			DETAIL = (SELECT added FROM openclaw_receipts WHERE replica = _replica AND slot = _slot);
	END IF;
END $$;

-- openclaw_move_head brings a locked lane's row up to date, and reports whether the lane is there for the taking.
CREATE FUNCTION openclaw_move_head(_queue bytea, _lane bytea) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
	_row openclaw_leases;
	_head bigint;
	_due bigint;
BEGIN
	SELECT * INTO _row FROM openclaw_leases WHERE openclaw_digest(queue, name) = openclaw_digest(_queue, _lane) AND NOT named;
	-- Ordering by the whole index keeps the planner from walking all events by their ids.
	SELECT id, due INTO _head, _due FROM openclaw_events
	WHERE state = 'pending' AND queue = _queue AND sha256(lane) >= sha256(_lane) AND sha256(lane) <= sha256(_lane)
	ORDER BY sha256(lane), id LIMIT 1;
	IF _head IS NULL AND _row.token IS NULL THEN
		DELETE FROM openclaw_leases WHERE openclaw_digest(queue, name) = openclaw_digest(_queue, _lane) AND NOT named;
	ELSIF (_head, _due) IS DISTINCT FROM (_row.head, _row.due) THEN
		UPDATE openclaw_leases SET head = _head, due = _due, waiting = coalesce(_due <> 0, false)
		WHERE openclaw_digest(queue, name) = openclaw_digest(_queue, _lane) AND NOT named;
		RETURN _row.token IS NULL;
	END IF;
	RETURN false;
END $$;

-- openclaw_write begins every write: it takes the receipt, checks the lease, and updates and adds events.
-- It returns the id of the last event that it added, and the queues in which a claim has a new answer.
CREATE FUNCTION openclaw_write(
	_replica bigint, _slot integer, _serial bigint, _token bigint,
	_ids bigint[], _states text[], _attempts bigint[], _dues bigint[], _results bytea[],
	_queues bytea[], _lanes bytea[], _keys bytea[], _new_attempts bigint[], _new_dues bigint[], _created bigint[], _new_results bytea[], _payloads bytea[],
	OUT _added bigint, OUT _woken bytea[]
) LANGUAGE plpgsql AS $$
DECLARE
	_touched openclaw_leases[];
	_one openclaw_leases;
	_id bigint;
BEGIN
	PERFORM openclaw_take_receipt(_replica, _slot, _serial);

	-- Everybody locks in the same order, so two turns that write to each other's lanes cannot deadlock.
	-- An id is drawn only under its lane's lock, so within a lane ids become visible in order.
	FOR _one IN
		SELECT named, queue, name FROM openclaw_leases WHERE token = _token
		UNION SELECT false, queue, lane FROM openclaw_events WHERE id = ANY (_ids)
		UNION SELECT false, queue, lane FROM unnest(_queues, _lanes) AS new (queue, lane)
		ORDER BY 1, 2, 3
	LOOP
		INSERT INTO openclaw_leases (named, queue, name) VALUES (_one.named, _one.queue, _one.name)
		ON CONFLICT (openclaw_digest(queue, name), named) DO UPDATE SET waiting = false WHERE false;
		_touched := array_append(_touched, _one);
	END LOOP;

	-- The lease's row stays locked until the commit, so no takeover can come in between.
	IF _token IS NOT NULL AND NOT EXISTS (SELECT FROM openclaw_leases WHERE token = _token AND expires > clock_timestamp()) THEN
		RAISE 'the lease is no longer held' USING ERRCODE = 'OC002';
	END IF;

	FOR i IN 1 .. coalesce(cardinality(_ids), 0) LOOP
		UPDATE openclaw_events SET state = _states[i], attempts = _attempts[i], due = _dues[i], result = _results[i] WHERE id = _ids[i];
		IF NOT FOUND THEN
			RAISE 'event %', _ids[i] USING ERRCODE = 'OC003';
		END IF;
	END LOOP;

	_added := 0;
	FOR i IN 1 .. coalesce(cardinality(_queues), 0) LOOP
		INSERT INTO openclaw_events (queue, lane, key, state, attempts, due, created, result, payload)
		VALUES (_queues[i], _lanes[i], nullif(_keys[i], ''), 'pending', _new_attempts[i], _new_dues[i], _created[i], _new_results[i], _payloads[i])
		ON CONFLICT (sha256(key)) DO NOTHING RETURNING id INTO _id;
		_added := coalesce(_id, _added);
	END LOOP;
	IF _added <> 0 THEN
		UPDATE openclaw_receipts SET added = _added WHERE replica = _replica AND slot = _slot;
	END IF;

	IF cardinality(_ids) > 0 OR cardinality(_queues) > 0 THEN
		FOREACH _one IN ARRAY _touched LOOP
			CONTINUE WHEN _one.named;
			IF openclaw_move_head(_one.queue, _one.name) THEN
				_woken := array_append(_woken, _one.queue);
			END IF;
		END LOOP;
	END IF;
END $$;

CREATE FUNCTION openclaw_write_record(_space bytea, _key bytea, _value bytea, _delete boolean, _version bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
	IF _version = 0 THEN
		-- Also before a delete: only an insert waits for somebody else's.
		INSERT INTO openclaw_records VALUES (_space, _key, 1, _value) ON CONFLICT DO NOTHING;
	ELSIF _version IS NOT NULL THEN
		UPDATE openclaw_records SET version = version + 1, value = _value
		WHERE openclaw_digest(space, key) = openclaw_digest(_space, _key) AND version = _version;
	ELSIF NOT _delete THEN
		INSERT INTO openclaw_records AS r VALUES (_space, _key, 1, _value)
		ON CONFLICT (openclaw_digest(space, key)) DO UPDATE SET version = r.version + 1, value = _value;
	END IF;
	IF _version IS NOT NULL AND NOT FOUND THEN
		RAISE 'the record has changed' USING ERRCODE = 'OC004';
	END IF;
	IF _delete THEN
		DELETE FROM openclaw_records WHERE openclaw_digest(space, key) = openclaw_digest(_space, _key);
	END IF;
END $$;
