-- +goose Up

ALTER TABLE tenants ADD created_at timestamptz NOT NULL DEFAULT now();

-- A person may belong to several tenants, and has no tenant_id. A service account is its tenant's own.
CREATE TABLE users (
    id         uuid        PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id  uuid        REFERENCES tenants,
    name       text        COLLATE "C" NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tenant_id, name)
);
CREATE UNIQUE INDEX users_people ON users (name) WHERE tenant_id IS NULL;

CREATE DOMAIN capability AS text CHECK (VALUE IN ('read', 'plan', 'apply', 'admin'));

CREATE TABLE memberships (
    tenant_id uuid        NOT NULL REFERENCES tenants,
    user_id   uuid        NOT NULL REFERENCES users,
    role      capability  NOT NULL,
    added_by  text        NOT NULL,
    added_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, user_id)
);

CREATE TABLE api_keys (
    id         uuid        PRIMARY KEY DEFAULT gen_random_uuid(),
    user_id    uuid        NOT NULL REFERENCES users,
    name       text        NOT NULL,
    hash       bytea       NOT NULL UNIQUE,
    -- An operator's key makes tenants, and is an admin of any that it names.
    operator   boolean     NOT NULL,
    created_by text        NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at timestamptz,
    used_at    timestamptz
);

-- A key's tenants are fixed when it is made, so that adding its user to another changes nothing about it.
CREATE TABLE key_grants (
    tenant_id  uuid       NOT NULL REFERENCES tenants,
    key_id     uuid       NOT NULL REFERENCES api_keys,
    capability capability NOT NULL,
    -- Patterns for the states that it may plan or apply.
    states     text[]     NOT NULL,
    revoked_by text       NOT NULL DEFAULT '',
    revoked_at timestamptz,
    PRIMARY KEY (key_id, tenant_id)
);
CREATE INDEX key_grants_tenant ON key_grants (tenant_id);

-- Runs as people see them, in the API and in SQL.
CREATE VIEW run_overviews AS
    SELECT r.*, o.via, o.path AS repository, p.number AS pull_number, d.name AS drift_schedule
    FROM runs r JOIN repositories o ON o.id = r.repository_id
        LEFT JOIN pull_requests p ON p.id = r.pull_id LEFT JOIN drift_schedules d ON d.id = r.drift_id;
