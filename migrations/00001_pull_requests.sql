-- +goose Up

-- A program may use this database if it knows the migration with this number. A migration that some earlier release
-- cannot work with raises it, to a number that this release lacks: its own, if no other will do.
CREATE TABLE schema_floor (
    version bigint NOT NULL
);
INSERT INTO schema_floor VALUES (1);

CREATE TABLE tenants (
    id   uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL UNIQUE
);

-- The server's data key, once for each secret that can open it. It is filed under the operator's tenant, and serves all.
CREATE TABLE key_wraps (
    tenant_id uuid    NOT NULL REFERENCES tenants,
    key_id    integer NOT NULL,
    wrapper   text    NOT NULL,
    sealed    bytea   NOT NULL,
    PRIMARY KEY (tenant_id, key_id, wrapper)
);

CREATE TABLE repositories (
    id           uuid        PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id    uuid        NOT NULL REFERENCES tenants,
    -- The forge's kind and host, within which forge_id is unique.
    forge        text        NOT NULL,
    forge_id     bigint      NOT NULL,
    -- The name of the server's installation that it belongs to. The column installation is a GitHub App's.
    via          text        NOT NULL,
    path         text        NOT NULL,
    clone_url    text        NOT NULL,
    installation bigint      NOT NULL,
    adopted_at   timestamptz NOT NULL DEFAULT now(),
    -- Changes up to swept_at have been asked of the forge. sweep_due_at keeps two servers from asking at once.
    swept_at     timestamptz NOT NULL DEFAULT now(),
    sweep_due_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (forge, forge_id)
);

CREATE TABLE deliveries (
    tenant_id     uuid        NOT NULL REFERENCES tenants,
    repository_id uuid        NOT NULL REFERENCES repositories,
    delivery_id   text        NOT NULL,
    kind          text        NOT NULL,
    pull_number   integer,
    actor         text        NOT NULL,
    received_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, delivery_id)
);

-- A pull request as it was last reconciled. The state is empty until then.
CREATE TABLE pull_requests (
    id            bigint  GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id     uuid    NOT NULL REFERENCES tenants,
    repository_id uuid    NOT NULL REFERENCES repositories,
    number        integer NOT NULL,
    state         text    NOT NULL DEFAULT '' CHECK (state IN ('', 'open', 'merged', 'closed')),
    draft         boolean NOT NULL DEFAULT false,
    head          text    NOT NULL DEFAULT '',
    source_branch text    NOT NULL DEFAULT '',
    dest_branch   text    NOT NULL DEFAULT '',
    title         text    NOT NULL DEFAULT '',
    author        text    NOT NULL DEFAULT '',
    url           text    NOT NULL DEFAULT '',
    revision      integer NOT NULL DEFAULT 0,
    round         integer NOT NULL DEFAULT 0,
    actor         text    NOT NULL DEFAULT '',
    merge_locks   text    NOT NULL DEFAULT '' CHECK (merge_locks IN ('', 'guessed', 'taken')),
    -- The commit that it became on its destination, once it is merged.
    landed        text    NOT NULL DEFAULT '',
    dest_tip      text    NOT NULL DEFAULT '',
    provisional   boolean NOT NULL DEFAULT false,
    settled       jsonb,
    refusal       jsonb,
    memory        jsonb   NOT NULL DEFAULT '{}',
    -- What the last decision found, for the console. A listing reads only the stand, since a sheet can be large.
    stand         jsonb   NOT NULL DEFAULT '{}',
    sheet         jsonb,
    judged_at     timestamptz,
    UNIQUE (repository_id, number)
);
CREATE INDEX pull_requests_listed ON pull_requests (tenant_id, (state = 'open'), id);
CREATE INDEX pull_requests_provisional ON pull_requests (repository_id) WHERE provisional;

-- Reasons to look at a pull request again. A row outlives a job that died, so the sweep can queue another.
CREATE TABLE wakeups (
    id         bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id  uuid        NOT NULL REFERENCES tenants,
    pull_id    bigint      NOT NULL REFERENCES pull_requests,
    cause      text        NOT NULL,
    actor      text        NOT NULL,
    commit_id  text        NOT NULL,
    delivery   text        NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT now(),
    queued_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX wakeups_pull ON wakeups (pull_id);

-- The key is the comment, not the delivery: a command delivered under two ids still runs once.
CREATE TABLE commands (
    tenant_id   uuid        NOT NULL REFERENCES tenants,
    pull_id     bigint      NOT NULL REFERENCES pull_requests,
    comment_id  bigint      NOT NULL,
    author      text        NOT NULL,
    line        text        NOT NULL,
    delivery    text        NOT NULL DEFAULT '',
    -- By the forge's clock.
    written_at  timestamptz NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now(),
    handled_at  timestamptz,
    PRIMARY KEY (pull_id, comment_id)
);

-- Commands from the console and the API. A member is a user of the server, and never a login on the forge.
CREATE TABLE interventions (
    id          uuid        PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id   uuid        NOT NULL REFERENCES tenants,
    pull_id     bigint      NOT NULL REFERENCES pull_requests,
    act         text        NOT NULL CHECK (act IN ('cancel', 'replan', 'unlock')),
    member      text        NOT NULL,
    door        text        NOT NULL CHECK (door IN ('console', 'api')),
    -- The run to cancel or to plan again, or else all zeros and the version of the locks to release.
    run_id      uuid        NOT NULL,
    locks       text        NOT NULL,
    status      text        NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'done', 'refused')),
    answer      text        NOT NULL,
    queued_id   uuid,
    -- True while the same request would be a repeat of this one.
    fresh       boolean     NOT NULL DEFAULT true,
    created_at  timestamptz NOT NULL DEFAULT now(),
    answered_at timestamptz
);
CREATE INDEX interventions_pull ON interventions (pull_id, created_at);
CREATE UNIQUE INDEX interventions_once ON interventions (pull_id, act, run_id, locks) WHERE fresh;

-- Writes to the forge, sent in order within a pull request's lane.
CREATE TABLE outbox (
    id           bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id    uuid        NOT NULL REFERENCES tenants,
    pull_id      bigint      NOT NULL REFERENCES pull_requests,
    lane         text        NOT NULL CHECK (lane IN ('comment', 'status', 'merge', 'cosmetic')),
    key          text        NOT NULL,
    payload      jsonb       NOT NULL,
    attempts     integer     NOT NULL DEFAULT 0,
    created_at   timestamptz NOT NULL DEFAULT now(),
    due_at       timestamptz NOT NULL DEFAULT now(),
    done_at      timestamptz,
    failure      text        NOT NULL DEFAULT '',
    comment_id   bigint      NOT NULL DEFAULT 0,
    comment_node text        NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX outbox_once ON outbox (pull_id, key) WHERE lane IN ('comment', 'merge');
CREATE INDEX outbox_status ON outbox (pull_id, key, id) WHERE lane = 'status';
CREATE INDEX outbox_unsent ON outbox (pull_id, lane, id) WHERE done_at IS NULL;
