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
CREATE INDEX sessions_user ON sessions (user_id);

-- The account with which a person first signed in. Its name can pass to someone else, and its subject cannot.
CREATE TABLE accounts (
    user_id uuid PRIMARY KEY REFERENCES users,
    issuer  text NOT NULL,
    subject text NOT NULL
);

-- The accounts that have made a tenant for themselves, which each may do once.
CREATE TABLE sign_ups (
    issuer     text        NOT NULL,
    subject    text        NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (issuer, subject)
);
CREATE INDEX sign_ups_time ON sign_ups (created_at);
