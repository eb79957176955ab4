-- +goose Up

-- When a repository's default branch is next read for its schedules, and how the last reading went.
CREATE TABLE drift_syncs (
    tenant_id     uuid        NOT NULL REFERENCES tenants,
    repository_id uuid        PRIMARY KEY REFERENCES repositories,
    due_at        timestamptz NOT NULL DEFAULT now(),
    -- What is wrong with the config, and why the branch could not be read.
    problem       text        NOT NULL DEFAULT '',
    failure       text        NOT NULL DEFAULT ''
);

-- A row outlives its schedule's place in the config, since runs refer to it.
CREATE TABLE drift_schedules (
    id            bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id     uuid        NOT NULL REFERENCES tenants,
    repository_id uuid        NOT NULL REFERENCES repositories,
    name          text        NOT NULL,
    definition    text        NOT NULL DEFAULT '',
    -- The definition in parts, for showing it.
    terms         jsonb       NOT NULL DEFAULT '{}',
    group_by      text        NOT NULL DEFAULT '',
    cycle         integer     NOT NULL DEFAULT 0,
    running       boolean     NOT NULL DEFAULT false,
    -- Who ran the latest cycle by hand, and who cancelled it.
    started_by    text        NOT NULL DEFAULT '',
    cancelled_by  text        NOT NULL DEFAULT '',
    -- Who has asked for a cycle that has not begun, and when, by the database's clock.
    requested_by  text        NOT NULL DEFAULT '',
    requested_at  timestamptz NOT NULL DEFAULT now(),
    -- By the servers' clock. timed_at is the start of the last cycle that was due. next_at is null while the schedule is stopped.
    started_at    timestamptz,
    timed_at      timestamptz,
    next_at       timestamptz,
    -- True until a decision has read the branch, after a change to the config or a failure to read it.
    changed       boolean     NOT NULL DEFAULT false,
    -- Jobs queued since one last succeeded, and when the latest is taken to have died.
    tries         integer     NOT NULL DEFAULT 0,
    requeue_at    timestamptz NOT NULL DEFAULT now(),
    UNIQUE (repository_id, name)
);

ALTER TABLE runs ADD FOREIGN KEY (drift_id) REFERENCES drift_schedules;
CREATE INDEX runs_drift_unreported ON runs (drift_id) WHERE drift_id IS NOT NULL AND reported <> state;

CREATE TABLE drift_findings (
    tenant_id uuid     NOT NULL REFERENCES tenants,
    drift_id  bigint   NOT NULL REFERENCES drift_schedules,
    dir       text     NOT NULL,
    workspace text     NOT NULL,
    finding   jsonb    NOT NULL,
    -- It lets a listing count and sort findings without reading the plans in them.
    rank      smallint NOT NULL,
    PRIMARY KEY (drift_id, dir, workspace)
);

-- What each issue should say. A row goes once the forge has closed its issue.
CREATE TABLE drift_issues (
    id         bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id  uuid        NOT NULL REFERENCES tenants,
    drift_id   bigint      NOT NULL REFERENCES drift_schedules,
    subject    text        NOT NULL,
    marker     text        NOT NULL,
    -- Zero until the forge is known to have it.
    number     integer     NOT NULL DEFAULT 0,
    title      text        NOT NULL,
    versions   jsonb       NOT NULL,
    digest     text        NOT NULL,
    closed     boolean     NOT NULL DEFAULT false,
    written_at timestamptz NOT NULL,
    -- Null while the forge is up to date.
    due_at     timestamptz DEFAULT now(),
    attempts   integer     NOT NULL DEFAULT 0,
    failure    text        NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX drift_issues_open ON drift_issues (drift_id, subject) WHERE NOT closed;
CREATE INDEX drift_issues_unsent ON drift_issues (drift_id) WHERE due_at IS NOT NULL;
