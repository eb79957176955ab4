-- +goose Up

-- What the servers of one database tell each other.

-- The servers that are running: the label of each one's master key, and the data key that it seals with.
CREATE TABLE key_holders (
    id        uuid        PRIMARY KEY,
    tenant_id uuid        NOT NULL REFERENCES tenants,
    host      text        NOT NULL,
    wrapper   text        NOT NULL,
    key_id    integer     NOT NULL,
    seen_at   timestamptz NOT NULL DEFAULT now()
);

-- The master keys that a rotation has shut out, by label. None may wrap a data key again.
CREATE TABLE retired_keys (
    tenant_id uuid NOT NULL REFERENCES tenants,
    wrapper   text NOT NULL,
    PRIMARY KEY (tenant_id, wrapper)
);

-- Until when a forge wants no calls with some credentials. An account is a hash of them, so it belongs to no one tenant.
CREATE TABLE forge_waits (
    account text        PRIMARY KEY,
    until   timestamptz NOT NULL
);

-- The comments and issues that each account has made in the last minute.
CREATE TABLE forge_creations (
    account text        NOT NULL,
    made    integer     NOT NULL,
    at      timestamptz NOT NULL DEFAULT now()
);

-- One row, which says whether applies are on hold. It notes the transaction that wrote it and the table that it is in.
-- Loading a dump or logical replication gives it new ones, and so puts applies on hold by itself. Physical replication,
-- VACUUM and pg_upgrade do not.
CREATE TABLE apply_hold (
    single     boolean PRIMARY KEY DEFAULT true CHECK (single),
    held       boolean NOT NULL,
    written_by xid     NOT NULL,
    written_in oid     NOT NULL
);
INSERT INTO apply_hold (held, written_by, written_in) VALUES (false, pg_current_xact_id()::xid, 'apply_hold'::regclass);
