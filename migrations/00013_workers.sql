-- +goose Up

-- The workers that have asked for work lately. Nothing depends on a row: it is only for people to read.
CREATE TABLE workers (
    tenant_id uuid        NOT NULL REFERENCES tenants,
    -- Empty is the operator's default pool.
    pool      text        NOT NULL,
    name      text        NOT NULL,
    built_in  boolean     NOT NULL,
    seen_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, pool, name)
);
