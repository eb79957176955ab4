-- +goose Up

-- A ticket lets the worker of one Kubernetes Job, and nobody else, make one attempt at a run.
CREATE TABLE tickets (
    job        text        PRIMARY KEY,
    tenant_id  uuid        NOT NULL REFERENCES tenants,
    run_id     uuid        NOT NULL REFERENCES runs,
    attempt    integer     NOT NULL,
    -- The pool whose Job it is. A build's own row names none.
    pool       text        NOT NULL,
    -- Which setting its pod was made from.
    template   text        NOT NULL,
    token_hash bytea       NOT NULL,
    issued_at  timestamptz NOT NULL DEFAULT now(),
    UNIQUE (run_id, attempt)
);

ALTER TABLE runs
    -- Why a queued run's pod has not started.
    ADD delay  text NOT NULL DEFAULT '',
    -- What last befell a pod of the run, such as an eviction.
    ADD mishap text NOT NULL DEFAULT '';
