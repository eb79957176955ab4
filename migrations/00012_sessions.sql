-- +goose Up

-- A browser's sign-in, or a one-time link that becomes one. Like its user, it belongs to no one tenant.
CREATE TABLE sessions (
    hash       bytea       PRIMARY KEY,
    user_id    uuid        NOT NULL REFERENCES users,
    -- The key that asked for the link. The session can do no more than it, and ends with it.
    key_id     uuid        REFERENCES api_keys,
    link       boolean     NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_expiry ON sessions (expires_at);
