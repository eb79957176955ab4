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

-- What became of each tenant's latest authentic webhooks. Only people read it.
CREATE TABLE receipts (
    tenant_id    uuid    NOT NULL REFERENCES tenants,
    id           bigint  GENERATED ALWAYS AS IDENTITY,
    installation text    NOT NULL,
    delivery_id  text    NOT NULL,
    kind         text    NOT NULL,
    repository   text    NOT NULL,
    pull_number  integer NOT NULL,
    actor        text    NOT NULL,
    outcome      text    NOT NULL,
    reason       text    NOT NULL,
    -- Rows of wakeups and held_deliveries, which go when they have been dealt with.
    wakeup_id    bigint,
    held_id      bigint,
    received_at  timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, id)
);

-- When a webhook last failed its signature. Strangers cause these, so there is one row for each installation, and one
-- of the operator's, with no name, for the requests that name none.
CREATE TABLE unverified_deliveries (
    installation text PRIMARY KEY,
    tenant_id    uuid NOT NULL REFERENCES tenants,
    requests     bigint NOT NULL,
    last_at      timestamptz NOT NULL
);
