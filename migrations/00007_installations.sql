-- +goose Up

-- One from the server's settings is named for its forge, and has neither owner nor sealed credentials.
-- A removed one keeps its row, so that its name never comes to stand for someone else.
CREATE TABLE installations (
    name           text    PRIMARY KEY,
    tenant_id      uuid    NOT NULL REFERENCES tenants,
    forge          text    NOT NULL,
    api_url        text    NOT NULL,
    site           text    NOT NULL,
    owner          text    NOT NULL DEFAULT '',
    owner_path     text    NOT NULL DEFAULT '',
    install_url    text    NOT NULL DEFAULT '',
    central_config text    NOT NULL,
    sealed         bytea,
    version        bigint  NOT NULL DEFAULT 1,
    removed        boolean NOT NULL DEFAULT false,
    failure        text    NOT NULL DEFAULT '',
    failed_at      timestamptz
);

-- Authentic webhooks whose repository the forge could not yet be asked about.
CREATE TABLE held_deliveries (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id    uuid   NOT NULL REFERENCES tenants,
    installation text   NOT NULL REFERENCES installations,
    delivery     jsonb  NOT NULL,
    held_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON held_deliveries (installation, id);
