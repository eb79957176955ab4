-- +goose Up

-- Orders the start of plans against the end of applies. Unlike a clock, it never steps back.
CREATE SEQUENCE ticks;

CREATE TABLE runs (
    id            uuid        PRIMARY KEY,
    seq           bigint      GENERATED ALWAYS AS IDENTITY,
    tenant_id     uuid        NOT NULL REFERENCES tenants,
    repository_id uuid        NOT NULL REFERENCES repositories,
    -- A run belongs to a pull request or to a drift schedule. A build that drift needs has neither, as it may be what
    -- declares the schedules.
    pull_id       bigint      REFERENCES pull_requests,
    drift_id      bigint      CHECK (CASE kind WHEN 'build' THEN drift_id IS NULL ELSE (pull_id IS NULL) <> (drift_id IS NULL) END),
    kind          text        NOT NULL CHECK (kind IN ('plan', 'apply', 'build')),
    state         text        NOT NULL CHECK (state IN ('queued', 'claimed', 'running', 'finished', 'aborted', 'lost')),
    revision      integer     NOT NULL,
    round         integer     NOT NULL,
    head          text        NOT NULL,
    dest_branch   text        NOT NULL,
    snapshot      jsonb       NOT NULL,
    after_merge   boolean     NOT NULL,
    -- True when its code was an outsider's that nobody had merged.
    from_fork     boolean     NOT NULL DEFAULT false,
    parallel      integer     NOT NULL,
    requested_by  text        NOT NULL,
    comment_id    bigint      NOT NULL,
    route         text        NOT NULL,
    hooks         jsonb       NOT NULL,
    -- Where it runs. Empty is its tenant's default pool, and no environment.
    pool          text        NOT NULL DEFAULT '',
    environment   text        NOT NULL DEFAULT '',

    attempt       integer     NOT NULL DEFAULT 0,
    losses        integer     NOT NULL DEFAULT 0,
    worker        text        NOT NULL DEFAULT '',
    token_hash    bytea,
    lease_until   timestamptz,
    cancelled     boolean     NOT NULL DEFAULT false,
    error         text        NOT NULL DEFAULT '',
    findings      jsonb       NOT NULL DEFAULT '{}',
    -- What its tasks came to, for listings: whether one did not succeed, and a run.Totals.
    task_failed   boolean     NOT NULL DEFAULT false,
    totals        jsonb       NOT NULL DEFAULT '{}',
    -- The state as people see it.
    status        text        NOT NULL GENERATED ALWAYS AS (CASE
        WHEN state = 'claimed' THEN 'running'
        WHEN state <> 'finished' THEN state
        WHEN error <> '' OR task_failed THEN 'failed'
        ELSE 'succeeded' END) STORED,
    start_tick    bigint      NOT NULL DEFAULT 0,
    log_bytes     bigint      NOT NULL DEFAULT 0,
    -- The state that the pull request was last told of.
    reported      text        NOT NULL DEFAULT '',
    outdated      boolean     NOT NULL DEFAULT false,

    -- Not the start of its transaction, which may have waited for the forge.
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    started_at    timestamptz,
    ended_at      timestamptz
);
CREATE INDEX runs_pull ON runs (pull_id, seq) WHERE pull_id IS NOT NULL;
CREATE INDEX runs_drift ON runs (drift_id, seq) WHERE drift_id IS NOT NULL;
CREATE INDEX runs_queued ON runs (tenant_id, pool, seq) WHERE state = 'queued';
CREATE INDEX runs_leased ON runs (lease_until) WHERE state IN ('claimed', 'running');
CREATE INDEX runs_lost ON runs (seq) WHERE state = 'lost';

-- For listings, which read a range for each kind and status. The index on seq alone is a hash, so that the planner cannot
-- be tempted to walk all runs in order for a filter that few pass.
CREATE INDEX runs_seq ON runs USING hash (seq);
CREATE INDEX runs_of_tenant ON runs (tenant_id, kind, status, seq);
CREATE INDEX runs_of_repository ON runs (repository_id, kind, status, seq);
CREATE INDEX runs_of_schedule ON runs (drift_id, kind, status, seq) WHERE drift_id IS NOT NULL;
CREATE INDEX runs_of_tenant_user ON runs (tenant_id, lower(requested_by), kind, status, seq) INCLUDE (requested_by);
CREATE INDEX runs_of_repository_user ON runs (repository_id, lower(requested_by), kind, status, seq) INCLUDE (requested_by);
CREATE INDEX runs_of_schedule_user ON runs (drift_id, lower(requested_by), kind, status, seq) INCLUDE (requested_by) WHERE drift_id IS NOT NULL;

-- Each set of tags that a dirspace has been planned with. The id is a hash of the row. It is not unique, since a copy
-- does no harm, and two decisions that add the same row must not wait for each other.
CREATE TABLE tag_sets (
    id            uuid   NOT NULL,
    tenant_id     uuid   NOT NULL REFERENCES tenants,
    repository_id uuid   NOT NULL REFERENCES repositories,
    dir           text   NOT NULL,
    tags          text[] NOT NULL
);
CREATE INDEX tag_sets_repository ON tag_sets (repository_id, id);

CREATE TABLE tasks (
    tenant_id     uuid    NOT NULL REFERENCES tenants,
    repository_id uuid    NOT NULL REFERENCES repositories,
    run_id        uuid    NOT NULL REFERENCES runs,
    position      integer NOT NULL,
    dir           text    NOT NULL,
    workspace     text    NOT NULL,
    spec          jsonb   NOT NULL,
    apply_steps   jsonb,
    source        jsonb   NOT NULL,
    undoes        boolean NOT NULL,
    destroys      boolean NOT NULL,
    plan_run_id   uuid,
    plan_position integer,
    -- Set for a pull request's apply of only a part of its state: that part, as a lockmgr.Slice, and the pull request.
    slice         jsonb,
    sharer        bigint  CHECK ((sharer IS NULL) = (slice IS NULL)),
    -- For searching runs by tags: the dirspace's, and the run's seq.
    tag_set       uuid,
    run_seq       bigint,

    -- True from when an apply is queued until it is known not to be running.
    applying      boolean NOT NULL,
    -- Set when an apply that may have touched the dirspace ends.
    end_tick      bigint  NOT NULL DEFAULT 0,
    result        jsonb,
    output        text    NOT NULL DEFAULT '',
    -- Encrypted. The apply that starts on it erases it.
    plan          bytea,
    plan_digest   text    NOT NULL DEFAULT '',
    -- Encrypted: the root's outputs after an apply.
    outputs       bytea,
    PRIMARY KEY (run_id, position),
    FOREIGN KEY (plan_run_id, plan_position) REFERENCES tasks,
    -- Only different sharers apply a dirspace together: a range without bounds overlaps all others. The dirspace is a
    -- range too, since GiST takes nothing simpler without an extension.
    CONSTRAINT tasks_one_apply_at_a_time EXCLUDE USING gist (
        numrange(
            hashtextextended(repository_id::text || dir || '/' || workspace, 0),
            hashtextextended(repository_id::text || dir || '/' || workspace, 0), '[]') WITH &&,
        int8range(sharer, sharer, '[]') WITH &&
    ) WHERE (applying)
);
CREATE INDEX tasks_applying ON tasks (repository_id) WHERE applying;
CREATE INDEX tasks_applied ON tasks (repository_id, end_tick) WHERE end_tick > 0;
CREATE INDEX tasks_applied_dirspace ON tasks (repository_id, dir, workspace, end_tick) WHERE end_tick > 0;
CREATE INDEX tasks_tagged ON tasks (tag_set, run_seq);
CREATE INDEX tasks_tags ON tasks (run_seq, tag_set);

-- A protocol.LogStep, and the length of its output.
CREATE TABLE log_steps (
    tenant_id  uuid        NOT NULL REFERENCES tenants,
    run_id     uuid        NOT NULL REFERENCES runs,
    attempt    integer     NOT NULL,
    number     integer     NOT NULL,
    task       integer,
    label      text        NOT NULL,
    name       text        NOT NULL,
    started_at timestamptz NOT NULL,
    ended_at   timestamptz,
    outcome    text        NOT NULL,
    bytes      integer     NOT NULL,
    PRIMARY KEY (run_id, attempt, number)
);

CREATE TABLE log_chunks (
    tenant_id uuid    NOT NULL REFERENCES tenants,
    run_id    uuid    NOT NULL,
    attempt   integer NOT NULL,
    seq       integer NOT NULL,
    step      integer NOT NULL,
    -- The offset of the text in its step's output, in bytes.
    start     integer NOT NULL,
    text      text    NOT NULL,
    PRIMARY KEY (run_id, attempt, seq),
    UNIQUE (run_id, attempt, step, start),
    FOREIGN KEY (run_id, attempt, step) REFERENCES log_steps
);

-- Encrypted state files that would otherwise vanish with a worker's checkout. Rows are only ever added.
CREATE TABLE kept_states (
    id            bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id     uuid        NOT NULL REFERENCES tenants,
    repository_id uuid        NOT NULL REFERENCES repositories,
    dir           text        NOT NULL,
    workspace     text        NOT NULL,
    kind          text        NOT NULL CHECK (kind IN ('current', 'rescued')),
    -- Null for a state that an operator loaded.
    run_id        uuid        REFERENCES runs,
    sealed        bytea       NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX kept_states_dirspace ON kept_states (repository_id, dir, workspace, kind, id);
