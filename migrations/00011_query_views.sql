-- +goose Up

-- The role that each tenant's queries log in as. The server adds the row and the role on first use. The name is
-- random, so that another user of a shared cluster cannot make the role first.
CREATE TABLE query_roles (
    tenant_id uuid PRIMARY KEY REFERENCES tenants,
    role      text NOT NULL UNIQUE DEFAULT 'stategraph_query_' || replace(gen_random_uuid()::text, '-', '')
);

-- A query can change current_user and any setting, but not session_user.
CREATE VIEW query_tenant AS SELECT tenant_id AS id FROM query_roles WHERE role = session_user::text COLLATE "default";

-- The graph's rows are reached through their state, as they have no index by tenant.
CREATE VIEW query_states AS SELECT * FROM states WHERE tenant_id = (SELECT id FROM query_tenant) AND deleted_at IS NULL;

-- All that `stategraph query` can read, described by the comments that `stategraph sql schema` prints. The server
-- grants everything here to PUBLIC, so each view must be a security barrier that goes through one of the two above.
CREATE SCHEMA IF NOT EXISTS stategraph_query;

CREATE VIEW stategraph_query.states WITH (security_barrier) AS
    SELECT s.id, s.name, s.workspace, s.group_id, s.mirror, p.path AS repository, s.dir, s.lineage, s.serial,
        s.terraform_version, s.resources AS resource_count, s.instances AS instance_count,
        s.locked_by IS NOT NULL AS locked, s.created_at, s.updated_at
    FROM query_states s LEFT JOIN repositories p ON p.id = s.repository_id;
COMMENT ON VIEW stategraph_query.states IS 'One row for each workspace of each state.';
COMMENT ON COLUMN stategraph_query.states.id IS 'The state''s id';
COMMENT ON COLUMN stategraph_query.states.name IS 'Shared by the workspaces of one root module';
COMMENT ON COLUMN stategraph_query.states.workspace IS 'The Terraform workspace';
COMMENT ON COLUMN stategraph_query.states.group_id IS 'The id in stategraph.json, shared like the name';
COMMENT ON COLUMN stategraph_query.states.mirror IS 'True for the masked copy of a state that lives in another backend';
COMMENT ON COLUMN stategraph_query.states.repository IS 'The repository of its dirspace, or null';
COMMENT ON COLUMN stategraph_query.states.dir IS 'The directory of its dirspace, or null';
COMMENT ON COLUMN stategraph_query.states.lineage IS 'The state file''s lineage';
COMMENT ON COLUMN stategraph_query.states.serial IS 'The state file''s serial';
COMMENT ON COLUMN stategraph_query.states.terraform_version IS 'The version of the engine that last wrote it';
COMMENT ON COLUMN stategraph_query.states.resource_count IS 'How many resources it has';
COMMENT ON COLUMN stategraph_query.states.instance_count IS 'How many instances it has';
COMMENT ON COLUMN stategraph_query.states.locked IS 'True while a transaction has the whole state to itself';
COMMENT ON COLUMN stategraph_query.states.created_at IS 'When it was made';
COMMENT ON COLUMN stategraph_query.states.updated_at IS 'When it was last written';

CREATE VIEW stategraph_query.resources WITH (security_barrier) AS
    SELECT r.id, r.state_id, r.address, r.type, r.name, r.module, r.provider, r.mode, s.name AS state_name
    FROM query_states s JOIN resources r ON r.state_id = s.id AND r.until IS NULL;
COMMENT ON VIEW stategraph_query.resources IS 'One row for each resource or data block in each instance of a module.';
COMMENT ON COLUMN stategraph_query.resources.id IS 'Stays the same as long as the state and the address do';
COMMENT ON COLUMN stategraph_query.resources.state_id IS 'The state''s id';
COMMENT ON COLUMN stategraph_query.resources.address IS 'Such as module.net["eu"].aws_subnet.private';
COMMENT ON COLUMN stategraph_query.resources.type IS 'Such as aws_subnet';
COMMENT ON COLUMN stategraph_query.resources.name IS 'Such as private';
COMMENT ON COLUMN stategraph_query.resources.module IS 'The module''s address; empty in the root module';
COMMENT ON COLUMN stategraph_query.resources.provider IS 'As in the state file, such as provider["registry.opentofu.org/hashicorp/aws"].eu';
COMMENT ON COLUMN stategraph_query.resources.mode IS 'managed or data';
COMMENT ON COLUMN stategraph_query.resources.state_name IS 'The state''s name';

CREATE VIEW stategraph_query.instances WITH (security_barrier) AS
    SELECT i.state_id, i.address, i.resource_address, i.attributes, i.resource_id, i.index_key, i.deposed, i.tainted,
        s.name AS state_name
    FROM query_states s JOIN instances i ON i.state_id = s.id AND i.until IS NULL;
COMMENT ON VIEW stategraph_query.instances IS 'One row for each object that a resource manages or reads.';
COMMENT ON COLUMN stategraph_query.instances.state_id IS 'The state''s id';
COMMENT ON COLUMN stategraph_query.instances.address IS 'The resource''s address and the instance''s key';
COMMENT ON COLUMN stategraph_query.instances.resource_address IS 'The resource''s address';
COMMENT ON COLUMN stategraph_query.instances.attributes IS 'Its attributes, with sensitive values masked';
COMMENT ON COLUMN stategraph_query.instances.resource_id IS 'The resource''s id';
COMMENT ON COLUMN stategraph_query.instances.index_key IS 'Its count index or for_each key, or null';
COMMENT ON COLUMN stategraph_query.instances.deposed IS 'The key of a deposed object; empty for the current one';
COMMENT ON COLUMN stategraph_query.instances.tainted IS 'True if the next apply replaces it';
COMMENT ON COLUMN stategraph_query.instances.state_name IS 'The state''s name';

CREATE VIEW stategraph_query.dependencies WITH (security_barrier) AS
    SELECT r.id AS resource_id, e.dependent AS dependent_id, e.direct, r.state_id, r.state_name
    FROM (
        SELECT r.id, r.state_id, s.name AS state_name, unnest(r.answers_to) AS target
        FROM query_states s JOIN resources r ON r.state_id = s.id AND r.until IS NULL
    ) r JOIN edges e ON e.target = r.target
    WHERE e.tenant_id = (SELECT id FROM query_tenant);
COMMENT ON VIEW stategraph_query.dependencies IS 'Pairs of resources within a state: the second depends on the first.';
COMMENT ON COLUMN stategraph_query.dependencies.resource_id IS 'The resource that is depended on';
COMMENT ON COLUMN stategraph_query.dependencies.dependent_id IS 'The resource that depends on it';
COMMENT ON COLUMN stategraph_query.dependencies.direct IS 'False if the dependency follows from others';
COMMENT ON COLUMN stategraph_query.dependencies.state_id IS 'The state''s id';
COMMENT ON COLUMN stategraph_query.dependencies.state_name IS 'The state''s name';

CREATE VIEW stategraph_query.state_dependencies WITH (security_barrier) AS
    SELECT d.source_id AS state_id, d.state_id AS dependent_state_id, d.resource_id, d.address
    FROM remote_reads d JOIN query_states source ON source.id = d.source_id JOIN query_states reader ON reader.id = d.state_id;
COMMENT ON VIEW stategraph_query.state_dependencies IS 'One row for each terraform_remote_state instance that reads a known state.';
COMMENT ON COLUMN stategraph_query.state_dependencies.state_id IS 'The state that is read';
COMMENT ON COLUMN stategraph_query.state_dependencies.dependent_state_id IS 'The state that reads it';
COMMENT ON COLUMN stategraph_query.state_dependencies.resource_id IS 'The reader''s resource, in the dependent state';
COMMENT ON COLUMN stategraph_query.state_dependencies.address IS 'The reader''s address';

CREATE VIEW stategraph_query.outputs WITH (security_barrier) AS
    SELECT o.state_id, o.name, o.value, o.sensitive, s.name AS state_name
    FROM query_states s JOIN outputs o ON o.state_id = s.id AND o.until IS NULL;
COMMENT ON VIEW stategraph_query.outputs IS 'The outputs of each state''s root module.';
COMMENT ON COLUMN stategraph_query.outputs.state_id IS 'The state''s id';
COMMENT ON COLUMN stategraph_query.outputs.name IS 'The output''s name';
COMMENT ON COLUMN stategraph_query.outputs.value IS 'Its value, masked if sensitive';
COMMENT ON COLUMN stategraph_query.outputs.sensitive IS 'True if it is marked sensitive';
COMMENT ON COLUMN stategraph_query.outputs.state_name IS 'The state''s name';

CREATE VIEW stategraph_query.transactions WITH (security_barrier) AS
    SELECT t.id, s.id AS state_id, s.name AS state_name, s.workspace, t.kind, t.status, t.actor, t.run_id, c.added,
        c.changed, c.removed, t.note, t.created_at, t.ended_at
    FROM transactions t LEFT JOIN transaction_states c ON c.transaction_id = t.id LEFT JOIN states s ON s.id = c.state_id
    WHERE t.tenant_id = (SELECT id FROM query_tenant);
COMMENT ON VIEW stategraph_query.transactions IS 'One row for each transaction and each of its states, deleted ones included.';
COMMENT ON COLUMN stategraph_query.transactions.id IS 'The transaction''s id';
COMMENT ON COLUMN stategraph_query.transactions.state_id IS 'The state''s id';
COMMENT ON COLUMN stategraph_query.transactions.state_name IS 'The state''s name';
COMMENT ON COLUMN stategraph_query.transactions.workspace IS 'The state''s workspace';
COMMENT ON COLUMN stategraph_query.transactions.kind IS 'What made it, such as import, backend or mirror';
COMMENT ON COLUMN stategraph_query.transactions.status IS 'open, planning, planned, applying, committed, failed or aborted';
COMMENT ON COLUMN stategraph_query.transactions.actor IS 'Who began it';
COMMENT ON COLUMN stategraph_query.transactions.run_id IS 'The run that it belongs to, or null';
COMMENT ON COLUMN stategraph_query.transactions.added IS 'Instances added';
COMMENT ON COLUMN stategraph_query.transactions.changed IS 'Instances changed';
COMMENT ON COLUMN stategraph_query.transactions.removed IS 'Instances removed';
COMMENT ON COLUMN stategraph_query.transactions.note IS 'Why it failed, or who aborted it';
COMMENT ON COLUMN stategraph_query.transactions.created_at IS 'When it began';
COMMENT ON COLUMN stategraph_query.transactions.ended_at IS 'When it ended, or null';

CREATE VIEW stategraph_query.runs WITH (security_barrier) AS
    SELECT r.id, r.repository, r.pull_number, r.drift_schedule, r.kind, r.status,
        (SELECT count(*) FROM tasks WHERE run_id = r.id) AS dirspaces,
        (SELECT count(*) FROM tasks WHERE run_id = r.id AND result->>'outcome' = 'failed') AS failed_dirspaces,
        r.error, r.requested_by, r.route, r.head, r.dest_branch, r.pool, r.environment, r.worker, r.created_at,
        r.started_at, r.ended_at
    FROM run_overviews r WHERE r.tenant_id = (SELECT id FROM query_tenant);
COMMENT ON VIEW stategraph_query.runs IS 'The plans, applies and builds that workers were asked for.';
COMMENT ON COLUMN stategraph_query.runs.id IS 'The run''s id';
COMMENT ON COLUMN stategraph_query.runs.repository IS 'The repository''s path on its forge';
COMMENT ON COLUMN stategraph_query.runs.pull_number IS 'Its pull request''s number, or null';
COMMENT ON COLUMN stategraph_query.runs.drift_schedule IS 'Its drift schedule''s name, or null';
COMMENT ON COLUMN stategraph_query.runs.kind IS 'plan, apply or build';
COMMENT ON COLUMN stategraph_query.runs.status IS 'queued, running, succeeded, failed, aborted or lost';
COMMENT ON COLUMN stategraph_query.runs.dirspaces IS 'How many dirspaces it covers';
COMMENT ON COLUMN stategraph_query.runs.failed_dirspaces IS 'How many of them failed';
COMMENT ON COLUMN stategraph_query.runs.error IS 'Why the run as a whole failed or was aborted';
COMMENT ON COLUMN stategraph_query.runs.requested_by IS 'Who asked for it';
COMMENT ON COLUMN stategraph_query.runs.route IS 'How it came to be, such as autoplan, apply or drift';
COMMENT ON COLUMN stategraph_query.runs.head IS 'The commit that it ran for';
COMMENT ON COLUMN stategraph_query.runs.dest_branch IS 'The destination branch';
COMMENT ON COLUMN stategraph_query.runs.pool IS 'Its pool of workers; empty for the default';
COMMENT ON COLUMN stategraph_query.runs.environment IS 'Its environment; empty for none';
COMMENT ON COLUMN stategraph_query.runs.worker IS 'The worker that took it';
COMMENT ON COLUMN stategraph_query.runs.created_at IS 'When it was queued';
COMMENT ON COLUMN stategraph_query.runs.started_at IS 'When it started, or null';
COMMENT ON COLUMN stategraph_query.runs.ended_at IS 'When it ended, or null';

CREATE VIEW stategraph_query.pull_requests WITH (security_barrier) AS
    SELECT p.path AS repository, q.number, q.title, q.author, q.state, q.draft, q.head, q.dest_branch, q.url
    FROM pull_requests q JOIN repositories p ON p.id = q.repository_id
    WHERE q.tenant_id = (SELECT id FROM query_tenant) AND q.state <> '';
COMMENT ON VIEW stategraph_query.pull_requests IS 'Pull and merge requests, as the server last saw them.';
COMMENT ON COLUMN stategraph_query.pull_requests.repository IS 'The repository''s path on its forge';
COMMENT ON COLUMN stategraph_query.pull_requests.number IS 'Its number in the repository';
COMMENT ON COLUMN stategraph_query.pull_requests.title IS 'Its title';
COMMENT ON COLUMN stategraph_query.pull_requests.author IS 'Who opened it';
COMMENT ON COLUMN stategraph_query.pull_requests.state IS 'open, merged or closed';
COMMENT ON COLUMN stategraph_query.pull_requests.draft IS 'True for a draft';
COMMENT ON COLUMN stategraph_query.pull_requests.head IS 'Its latest commit';
COMMENT ON COLUMN stategraph_query.pull_requests.dest_branch IS 'The destination branch';
COMMENT ON COLUMN stategraph_query.pull_requests.url IS 'Its page on the forge';

-- Locks of every kind, for the API and the view below.
CREATE VIEW lock_overviews AS
    SELECT l.*,
        CASE WHEN NOT slice ? 'whole' THEN ARRAY(SELECT jsonb_array_elements_text(slice->'scope')) END AS scope,
        CASE WHEN NOT slice ? 'whole' THEN ARRAY(SELECT jsonb_array_elements_text(slice->'context')) END AS context
    FROM (
        SELECT l.tenant_id, CASE WHEN l.slice IS NULL THEN 'dirspace' ELSE 'resources' END AS kind, p.path AS repository, l.dir,
            l.workspace, q.author AS holder, l.taken_at, l.holder AS pull_number, l.branch, s.id AS state_id, s.name AS state_name,
            NULL::uuid AS transaction_id, NULL::jsonb AS lock, l.slice
        FROM locks l JOIN repositories p ON p.id = l.repository_id
            LEFT JOIN pull_requests q ON q.repository_id = l.repository_id AND q.number = l.holder
            LEFT JOIN states s ON l.slice IS NOT NULL AND (s.repository_id, s.dir, s.workspace) = (l.repository_id, l.dir, l.workspace)
                AND NOT s.mirror AND s.deleted_at IS NULL
        UNION ALL
        SELECT s.tenant_id, 'state', p.path, s.dir, s.workspace, t.actor, t.created_at, NULL, NULL, s.id, s.name, t.id, t.lock, NULL
        FROM states s JOIN transactions t ON t.id = s.locked_by LEFT JOIN repositories p ON p.id = s.repository_id
        WHERE s.deleted_at IS NULL
        UNION ALL
        SELECT t.tenant_id, 'resources', p.path, s.dir, s.workspace, t.actor, t.created_at, q.number, NULL, s.id, s.name, t.id, NULL, part.slice
        FROM transactions t JOIN plan_parts part ON part.transaction_id = t.id JOIN states s ON s.id = part.state_id
            LEFT JOIN repositories p ON p.id = s.repository_id
            LEFT JOIN runs r ON r.id = t.run_id LEFT JOIN pull_requests q ON q.id = r.pull_id
        WHERE t.status = 'applying'
    ) l;

CREATE VIEW stategraph_query.locks WITH (security_barrier) AS
    SELECT kind, repository, dir, workspace, holder, taken_at, pull_number, branch, state_id, state_name,
        transaction_id, lock->>'ID' AS lock_id, lock->>'Operation' AS operation, lock->>'Who' AS who, scope, context
    FROM lock_overviews WHERE tenant_id = (SELECT id FROM query_tenant);
COMMENT ON VIEW stategraph_query.locks IS 'The dirspaces, states and resources that pull requests and transactions hold.';
COMMENT ON COLUMN stategraph_query.locks.kind IS 'dirspace, state or resources';
COMMENT ON COLUMN stategraph_query.locks.repository IS 'The dirspace''s repository, or null';
COMMENT ON COLUMN stategraph_query.locks.dir IS 'The dirspace''s directory, or null';
COMMENT ON COLUMN stategraph_query.locks.workspace IS 'The workspace';
COMMENT ON COLUMN stategraph_query.locks.holder IS 'The pull request''s author, or who began the transaction';
COMMENT ON COLUMN stategraph_query.locks.taken_at IS 'When it was taken, or its transaction began';
COMMENT ON COLUMN stategraph_query.locks.pull_number IS 'The pull request that holds it, or whose transaction does';
COMMENT ON COLUMN stategraph_query.locks.branch IS 'For a dirspace: the destination branch that it holds for; empty for all';
COMMENT ON COLUMN stategraph_query.locks.state_id IS 'For a state or resources: the state''s id';
COMMENT ON COLUMN stategraph_query.locks.state_name IS 'For a state or resources: the state''s name';
COMMENT ON COLUMN stategraph_query.locks.transaction_id IS 'The transaction that holds it; null for a pull request''s own lock';
COMMENT ON COLUMN stategraph_query.locks.lock_id IS 'For a state: the id that force-unlock takes';
COMMENT ON COLUMN stategraph_query.locks.operation IS 'For a state: what the engine said that it was doing';
COMMENT ON COLUMN stategraph_query.locks.who IS 'For a state: the user and host that the engine named';
COMMENT ON COLUMN stategraph_query.locks.scope IS 'For resources: the blocks that only the holder may use; null if that is all of them';
COMMENT ON COLUMN stategraph_query.locks.context IS 'For resources: the blocks that others may read but not change';

CREATE VIEW stategraph_query.drift_schedules WITH (security_barrier) AS
    SELECT p.path AS repository, d.name, d.definition, d.running, d.cycle AS cycles, d.started_at, d.next_at
    FROM drift_schedules d JOIN repositories p ON p.id = d.repository_id
    WHERE d.tenant_id = (SELECT id FROM query_tenant) AND d.definition <> '';
COMMENT ON VIEW stategraph_query.drift_schedules IS 'The drift schedules that repositories declare.';
COMMENT ON COLUMN stategraph_query.drift_schedules.repository IS 'The repository''s path on its forge';
COMMENT ON COLUMN stategraph_query.drift_schedules.name IS 'Its name in the config';
COMMENT ON COLUMN stategraph_query.drift_schedules.definition IS 'How often it runs, on what, and what it does about drift';
COMMENT ON COLUMN stategraph_query.drift_schedules.running IS 'True during a cycle';
COMMENT ON COLUMN stategraph_query.drift_schedules.cycles IS 'How many cycles it has begun';
COMMENT ON COLUMN stategraph_query.drift_schedules.started_at IS 'When the latest began, or null';
COMMENT ON COLUMN stategraph_query.drift_schedules.next_at IS 'When the next is due; null while it is stopped';
