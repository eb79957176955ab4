-- +goose Up

CREATE TABLE transactions (
    id         uuid        PRIMARY KEY DEFAULT gen_random_uuid(),
    seq        bigint      GENERATED ALWAYS AS IDENTITY,
    tenant_id  uuid        NOT NULL REFERENCES tenants,
    kind       text        NOT NULL CHECK (kind IN ('create', 'import', 'backend', 'mirror', 'delete', 'scoped')),
    status     text        NOT NULL CHECK (status IN ('open', 'planning', 'planned', 'applying', 'committed', 'failed', 'aborted')),
    actor      text        NOT NULL,
    key_id     uuid        REFERENCES api_keys,
    run_id     uuid        REFERENCES runs,
    -- What an engine said of itself as it locked the state.
    lock       jsonb,
    -- Why it failed, or who aborted it.
    note       text        NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    ended_at   timestamptz
);
CREATE INDEX transactions_tenant ON transactions (tenant_id, seq);
CREATE INDEX transactions_applying ON transactions (tenant_id) WHERE status = 'applying';

-- The workspaces of one root module share a name and a group.
CREATE TABLE states (
    id                uuid        PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id         uuid        NOT NULL REFERENCES tenants,
    group_id          uuid        NOT NULL,
    name              text        COLLATE "C" NOT NULL,
    workspace         text        COLLATE "C" NOT NULL,
    -- A mirror is the masked copy of a dirspace's state, which lives elsewhere.
    mirror            boolean     NOT NULL DEFAULT false,
    -- The dirspace that a mirror copies, or that any other state is bound to.
    repository_id     uuid        REFERENCES repositories CHECK (repository_id IS NOT NULL OR NOT mirror),
    dir               text        CHECK ((dir IS NULL) = (repository_id IS NULL)),
    -- Where the relative paths of its terraform_remote_state blocks start, if that is known.
    root_dir          text        NOT NULL DEFAULT '',

    -- The latest of state_versions, or zero before the first write.
    version           bigint      NOT NULL DEFAULT 0,
    lineage           text        NOT NULL DEFAULT '',
    serial            bigint      NOT NULL DEFAULT 0,
    terraform_version text        NOT NULL DEFAULT '',
    resources         integer     NOT NULL DEFAULT 0,
    instances         integer     NOT NULL DEFAULT 0,
    -- The transaction that has the whole state to itself.
    locked_by         uuid        REFERENCES transactions,
    -- How often its nodes have changed, and the version that they reflect.
    revision          bigint      NOT NULL DEFAULT 0,
    recorded          bigint      NOT NULL DEFAULT 0,

    created_at        timestamptz NOT NULL DEFAULT now(),
    updated_at        timestamptz NOT NULL DEFAULT now(),
    -- A deleted state keeps its history.
    deleted_at        timestamptz
);
CREATE UNIQUE INDEX states_name ON states (tenant_id, name, workspace) WHERE deleted_at IS NULL AND NOT mirror;
CREATE UNIQUE INDEX states_group ON states (tenant_id, group_id, workspace) WHERE deleted_at IS NULL;
CREATE UNIQUE INDEX states_dirspace ON states (repository_id, dir, workspace, mirror) WHERE deleted_at IS NULL;
CREATE INDEX states_listed ON states (tenant_id, name, workspace, id);
CREATE INDEX states_locked ON states (locked_by) WHERE locked_by IS NOT NULL;

-- Encrypted: the secrets that a state's latest version holds. One that is rotated loses its mark, while a copy may stay.
CREATE TABLE state_secrets (
    tenant_id uuid  NOT NULL REFERENCES tenants,
    state_id  uuid  PRIMARY KEY REFERENCES states,
    sealed    bytea NOT NULL
);

-- Rows to lock while a state is made with a name or a group, which has no row of its own to lock yet.
CREATE TABLE state_claims (
    tenant_id uuid NOT NULL REFERENCES tenants,
    claim     text NOT NULL,
    PRIMARY KEY (tenant_id, claim)
);

-- The counts are of instances.
CREATE TABLE transaction_states (
    tenant_id      uuid    NOT NULL REFERENCES tenants,
    transaction_id uuid    NOT NULL REFERENCES transactions ON DELETE CASCADE,
    state_id       uuid    NOT NULL REFERENCES states,
    added          integer NOT NULL DEFAULT 0,
    changed        integer NOT NULL DEFAULT 0,
    removed        integer NOT NULL DEFAULT 0,
    PRIMARY KEY (transaction_id, state_id)
);
CREATE INDEX transaction_states_state ON transaction_states (state_id);

-- What a scoped transaction has besides. Its actor, key and run are the planner's, and then the applier's.
CREATE TABLE plans (
    tenant_id      uuid    NOT NULL REFERENCES tenants,
    transaction_id uuid    PRIMARY KEY REFERENCES transactions ON DELETE CASCADE,
    digest         text    NOT NULL,
    baseline       boolean NOT NULL,
    -- These three are set as it is admitted.
    attempt        uuid,
    whereabouts    text    NOT NULL DEFAULT '',
    heard_at       timestamptz
);
CREATE INDEX plans_unused ON plans (tenant_id) WHERE attempt IS NULL;

-- What a plan does to one state.
CREATE TABLE plan_parts (
    tenant_id      uuid    NOT NULL REFERENCES tenants,
    transaction_id uuid    NOT NULL REFERENCES plans ON DELETE CASCADE,
    state_id       uuid    NOT NULL REFERENCES states,
    -- The resource locks, while the transaction is applying.
    slice          jsonb   NOT NULL,
    -- Encrypted: the whole part, which has hashes of variables' values.
    sealed         bytea   NOT NULL,
    -- At admission: whether its pull request held locks on the state, and the state's version.
    locked         boolean NOT NULL DEFAULT false,
    began_at       bigint  NOT NULL DEFAULT 0,
    -- The latest file delivered, and a keyed hash of it, which is null before the first.
    serial         bigint  NOT NULL DEFAULT 0,
    digest         bytea,
    -- The state's revision as the transaction last left it.
    left_at        bigint  NOT NULL DEFAULT 0,
    PRIMARY KEY (transaction_id, state_id)
);

-- What an engine has said that it created. A transaction that commits needs them no more.
CREATE TABLE made_objects (
    tenant_id      uuid NOT NULL REFERENCES tenants,
    transaction_id uuid NOT NULL REFERENCES plans ON DELETE CASCADE,
    state_id       uuid NOT NULL REFERENCES states,
    -- The id of the row that it has in instances, if it has one.
    instance_id    uuid NOT NULL,
    address        text NOT NULL,
    object_id      text NOT NULL,
    PRIMARY KEY (transaction_id, instance_id)
);

-- The blocks and inputs of a state's root module, as they were last applied. One that was removed stays, with no hash.
-- It has no foreign keys, which a load would check row by row.
CREATE TABLE nodes (
    tenant_id  uuid    NOT NULL,
    state_id   uuid    NOT NULL,
    address    text    COLLATE "C" NOT NULL,
    -- A variable's two hashes are encrypted, as they would let a reader test guesses at its value.
    hash       bytea   NOT NULL,
    before     bytea   NOT NULL,
    needs      text[]  NOT NULL,
    dirty      boolean NOT NULL,
    -- Its managed instances.
    instances  integer NOT NULL,
    -- The transaction that last changed it, and the state's revision then. Plans from before that cannot use it.
    changed_by uuid,
    revision   bigint  NOT NULL,
    PRIMARY KEY (state_id, address)
);

-- One for each write. An engine writes several times within one transaction.
CREATE TABLE state_versions (
    tenant_id      uuid        NOT NULL REFERENCES tenants,
    state_id       uuid        NOT NULL REFERENCES states,
    version        bigint      NOT NULL,
    transaction_id uuid        NOT NULL REFERENCES transactions,
    serial         bigint      NOT NULL,
    digest         bytea       NOT NULL,
    -- Encrypted: the file without its resources and outputs. Null for a mirror, and for a deletion.
    sealed         bytea,
    written_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (state_id, version)
);
CREATE INDEX state_versions_transaction ON state_versions (transaction_id);

-- A row of the next three tables holds from the version since, up to but without the version until, which is null
-- while it is current. Its id is a hash of its state and address. sealed is its part of the file, encrypted, or null
-- in a mirror. digest is a keyed hash of that part, and then one of the columns made from it. Neither these tables nor
-- edges have foreign keys, which a load would check row by row.

CREATE TABLE resources (
    tenant_id  uuid   NOT NULL,
    state_id   uuid   NOT NULL,
    id         uuid   NOT NULL,
    since      bigint NOT NULL,
    until      bigint,
    digest     bytea  NOT NULL,
    sealed     bytea,
    address    text   COLLATE "C" NOT NULL,
    module     text   NOT NULL,
    mode       text   NOT NULL,
    type       text   NOT NULL,
    name       text   NOT NULL,
    provider   text   NOT NULL,
    -- The targets of edges that mean this resource.
    answers_to uuid[] NOT NULL,
    PRIMARY KEY (id, since)
);
CREATE INDEX resources_state ON resources (state_id, until);

CREATE TABLE instances (
    tenant_id        uuid   NOT NULL,
    state_id         uuid   NOT NULL,
    id               uuid   NOT NULL,
    since            bigint NOT NULL,
    until            bigint,
    digest           bytea  NOT NULL,
    sealed           bytea,
    resource_id      uuid   NOT NULL,
    address          text   COLLATE "C" NOT NULL,
    resource_address text   COLLATE "C" NOT NULL,
    index_key        jsonb,
    -- Empty for the current object at its address.
    deposed          text   NOT NULL,
    tainted          boolean NOT NULL,
    -- With sensitive values masked.
    attributes       jsonb  NOT NULL,
    -- For a terraform_remote_state: the locators of the state that it names, and of the outputs that it got.
    reads            uuid,
    reads_outputs    uuid,
    PRIMARY KEY (id, since)
    -- Most instances fit a page, and compressing them would slow both loads and queries. Ciphertext never shrinks.
) WITH (toast_tuple_target = 8160);
ALTER TABLE instances ALTER sealed SET STORAGE EXTERNAL;
CREATE INDEX instances_state ON instances (state_id, until);
CREATE INDEX instances_written ON instances (state_id, since);
CREATE INDEX instances_resource ON instances (resource_id) WHERE until IS NULL;
CREATE INDEX instances_reads ON instances (reads) WHERE reads IS NOT NULL AND until IS NULL;
CREATE INDEX instances_reads_outputs ON instances (reads_outputs) WHERE reads_outputs IS NOT NULL AND until IS NULL;

CREATE TABLE outputs (
    tenant_id uuid    NOT NULL,
    state_id  uuid    NOT NULL,
    id        uuid    NOT NULL,
    since     bigint  NOT NULL,
    until     bigint,
    digest    bytea   NOT NULL,
    sealed    bytea,
    name      text    COLLATE "C" NOT NULL,
    sensitive boolean NOT NULL,
    -- Masked.
    value     jsonb   NOT NULL,
    -- If nothing of it is masked: a hash of its name and value, by which a state that has read it may show it too.
    shown     uuid,
    PRIMARY KEY (id, since)
);
CREATE INDEX outputs_shown ON outputs (shown);
CREATE INDEX outputs_state ON outputs (state_id, until);

-- The current dependencies. A state names them without module keys, so one target may be many resources; a row for
-- each pair would grow with the square of a module's instances. A state also lists the dependencies of its
-- dependencies, and direct is false for those.
CREATE TABLE edges (
    tenant_id uuid    NOT NULL,
    state_id  uuid    NOT NULL,
    target    uuid    NOT NULL,
    dependent uuid    NOT NULL,
    direct    boolean NOT NULL
);
CREATE INDEX edges_target ON edges (target);
CREATE INDEX edges_dependent ON edges (dependent);

-- Hashes, within a tenant, of all that a terraform_remote_state may know a state by: its addresses here, the
-- backends that it has lived in, and each set of outputs that it has had.
CREATE TABLE state_locators (
    tenant_id uuid NOT NULL REFERENCES tenants,
    state_id  uuid NOT NULL REFERENCES states,
    locator   uuid NOT NULL,
    PRIMARY KEY (locator, state_id)
);
CREATE INDEX state_locators_state ON state_locators (state_id);

-- The terraform_remote_state instances that read each state. Outputs identify a state only where the backend does
-- not, and only if no other state has had the same.
CREATE VIEW remote_reads AS
    SELECT l.tenant_id, l.state_id AS source_id, i.state_id, i.resource_id, i.address
    FROM state_locators l JOIN instances i ON i.reads = l.locator AND i.until IS NULL
    UNION ALL
    SELECT l.tenant_id, l.state_id, i.state_id, i.resource_id, i.address
    FROM state_locators l JOIN instances i ON i.reads_outputs = l.locator AND i.until IS NULL
    WHERE i.state_id <> l.state_id
        AND NOT EXISTS (SELECT FROM state_locators WHERE locator = i.reads)
        AND NOT EXISTS (SELECT FROM state_locators WHERE locator = l.locator AND state_id NOT IN (l.state_id, i.state_id));
