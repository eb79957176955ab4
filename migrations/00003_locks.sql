-- +goose Up

-- What the lock rules know of a pull request.
CREATE TABLE lock_parties (
    tenant_id     uuid    NOT NULL REFERENCES tenants,
    repository_id uuid    NOT NULL REFERENCES repositories,
    number        integer NOT NULL,
    state         text    NOT NULL CHECK (state IN ('open', 'merged', 'closed')),
    branch        text    NOT NULL,
    claims        jsonb,
    needs         jsonb,
    waits         jsonb,
    PRIMARY KEY (repository_id, number)
);
CREATE INDEX lock_parties_waiting ON lock_parties (repository_id) WHERE waits IS NOT NULL;

-- Locks may be on different resources, and a merge can happen past one, so one dirspace may have several holders. The lowest id came first.
CREATE TABLE locks (
    id            bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id     uuid        NOT NULL REFERENCES tenants,
    repository_id uuid        NOT NULL,
    holder        integer     NOT NULL,
    dir           text        NOT NULL,
    workspace     text        NOT NULL,
    -- Empty when the lock holds for every destination branch.
    branch        text        NOT NULL,
    -- The resources that are locked, as a lockmgr.Slice. Null if it is the dirspace itself.
    slice         jsonb,
    taken_at      timestamptz NOT NULL DEFAULT now(),
    UNIQUE (repository_id, holder, dir, workspace, branch),
    FOREIGN KEY (repository_id, holder) REFERENCES lock_parties
);
