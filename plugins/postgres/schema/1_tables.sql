-- Whatever the gateway names is bytea: text would refuse NUL and invalid UTF-8, and sort by locale.
-- Indexes hold digests of names, since an index entry may not exceed about 2,700 bytes.
-- The gateway's times are Unix milliseconds, and 0 is "none".

CREATE TABLE openclaw_format (version integer NOT NULL);
INSERT INTO openclaw_format VALUES (0);

-- LISTEN and NOTIFY need no privilege, so the channel's name is a secret of those who may read the tables.
CREATE TABLE openclaw_channel AS SELECT 'openclaw_' || replace(gen_random_uuid()::text, '-', '') AS name;

CREATE FUNCTION openclaw_digest(a bytea, b bytea) RETURNS bytea
LANGUAGE sql IMMUTABLE STRICT AS 'SELECT sha256(sha256(a) || b)';

CREATE TABLE openclaw_events (
	id bigserial PRIMARY KEY,
	queue bytea NOT NULL, lane bytea NOT NULL, key bytea, state text NOT NULL,
	attempts bigint NOT NULL, due bigint NOT NULL, created bigint NOT NULL,
	result bytea, payload bytea
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE UNIQUE INDEX openclaw_events_key ON openclaw_events (sha256(key));
CREATE INDEX openclaw_events_pending ON openclaw_events (queue, sha256(lane), id) WHERE state = 'pending';
CREATE INDEX openclaw_events_finished ON openclaw_events (state, created) WHERE state <> 'pending';

-- A row for each lane that has pending events or a holder, and for each name that is held.
-- Whoever changes a lane's events locks its row first.
CREATE TABLE openclaw_leases (
	named boolean NOT NULL, queue bytea NOT NULL, name bytea NOT NULL,
	-- The lane's first pending event. It is waiting until some claim has seen its time come.
	head bigint, due bigint, waiting boolean NOT NULL DEFAULT false,
	token bigint, holder bigint, expires timestamptz
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
CREATE UNIQUE INDEX openclaw_leases_name ON openclaw_leases (openclaw_digest(queue, name), named);
CREATE UNIQUE INDEX openclaw_leases_token ON openclaw_leases (token) WHERE token IS NOT NULL;
CREATE INDEX openclaw_leases_expiry ON openclaw_leases (expires) WHERE expires IS NOT NULL;
CREATE INDEX openclaw_leases_ready ON openclaw_leases (queue, head) WHERE token IS NULL AND NOT waiting;
CREATE INDEX openclaw_leases_waiting ON openclaw_leases (queue, due) WHERE token IS NULL AND waiting;

-- A replica is alive while some session holds the advisory lock with its id.
CREATE TABLE openclaw_replicas (id bigint PRIMARY KEY);

-- The last write that went through each of a replica's slots, and the last event that it added.
CREATE TABLE openclaw_receipts (
	replica bigint NOT NULL, slot integer NOT NULL, serial bigint NOT NULL,
	added bigint NOT NULL, written timestamptz NOT NULL,
	PRIMARY KEY (replica, slot)
) WITH (fillfactor = 50);

CREATE TABLE openclaw_sessions (
	place bigserial, key bytea NOT NULL, id bytea NOT NULL, agent bytea NOT NULL, updated bigint NOT NULL, data bytea
);
CREATE UNIQUE INDEX openclaw_sessions_key ON openclaw_sessions (sha256(key));
CREATE INDEX openclaw_sessions_updated ON openclaw_sessions (updated, place);
CREATE INDEX openclaw_sessions_agent ON openclaw_sessions (sha256(agent), updated, place);

CREATE TABLE openclaw_entries (session bytea NOT NULL, seq bigint NOT NULL, data bytea);
CREATE UNIQUE INDEX openclaw_entries_number ON openclaw_entries (sha256(session), seq);

CREATE TABLE openclaw_records (space bytea NOT NULL, key bytea NOT NULL, version bigint NOT NULL, value bytea);
CREATE UNIQUE INDEX openclaw_records_key ON openclaw_records (openclaw_digest(space, key));
CREATE INDEX openclaw_records_prefix ON openclaw_records ((sha256(space) || substr(key, 1, 256)));
