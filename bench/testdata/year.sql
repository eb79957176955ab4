-- A year of history around the one repository and dirspace that the database already has: 10,000 repositories with a drift
-- schedule each, and a million runs with a task and a delivery each. Half the runs are of that dirspace. Of every five, four are
-- plans and one an apply of a merged pull request; but one in ten of all is instead a check of one of twelve hourly schedules.
SET session_replication_role = replica; -- The keys are right by construction, and checking them would double the time.
SET synchronous_commit = off;

CREATE TEMPORARY TABLE repos AS
    SELECT n, CASE n WHEN 0 THEN id ELSE md5('repository' || n)::uuid END AS id, tenant_id AS tenant, forge FROM repositories, generate_series(0, 9999) n;
INSERT INTO repositories (id, tenant_id, forge, forge_id, via, path, clone_url, installation, adopted_at, sweep_due_at)
    SELECT id, tenant, forge, -n, 'github', 'acme/repo' || n, '', 0, now() - interval '1 year', now() - interval '1 day' / n FROM repos WHERE n > 0;
INSERT INTO drift_syncs (tenant_id, repository_id, due_at) SELECT tenant, id, 'infinity' FROM repos WHERE n > 0;
INSERT INTO drift_schedules (id, tenant_id, repository_id, name, cycle, next_at) OVERRIDING SYSTEM VALUE
    SELECT n, tenant, id, 'check', 1000000, now() + interval '1 day' FROM repos WHERE n > 0;

-- Ids and numbers start at 1,000, above those that exist.
CREATE TEMPORARY TABLE pulls AS
    SELECT p + 1000 AS p, id AS repository, tenant, CASE WHEN p % 10 = 9 THEN p / 10 % 12 + 1 END AS drift, now() - (200000 - p) * interval '157 seconds' AS at
    FROM generate_series(0, 199999) p
        JOIN repos ON n = CASE WHEN p % 2 = 0 THEN 0 WHEN p % 10 = 9 THEN p / 10 % 12 + 1 ELSE p % 9999 + 1 END
    ORDER BY p;
INSERT INTO pull_requests (id, tenant_id, repository_id, number, state, merge_locks, dest_branch, title) OVERRIDING SYSTEM VALUE
    SELECT p, tenant, repository, p, 'merged', 'taken', 'main', 'Make the change numbered ' || p FROM pulls WHERE drift IS NULL;
INSERT INTO lock_parties (tenant_id, repository_id, number, state, branch) SELECT tenant, repository, p, 'merged', 'main' FROM pulls WHERE drift IS NULL;
INSERT INTO commands (tenant_id, pull_id, comment_id, author, line, written_at, handled_at)
    SELECT tenant, p, p, 'developer', 'stategraph apply', at, at FROM pulls WHERE drift IS NULL;
INSERT INTO outbox (tenant_id, pull_id, lane, key, payload, done_at)
    SELECT tenant, p, lane, lane, '{}', at FROM pulls, unnest(ARRAY['comment', 'status']) lane WHERE drift IS NULL;
INSERT INTO audit_entries (tenant_id, repository_id, at, pull_number, commit_id, actor, action, outcome, details)
    SELECT tenant, repository, pulls.at, p, commit_id, actor, action, outcome, '{}' FROM pulls, (SELECT * FROM audit_entries ORDER BY id DESC LIMIT 1) last
    WHERE drift IS NULL;
INSERT INTO kept_states (tenant_id, repository_id, dir, workspace, kind, sealed)
    SELECT tenant, repository, dir, workspace, kind, sealed FROM pulls JOIN kept_states ON repository_id = repository;

CREATE TEMPORARY VIEW history AS
    SELECT *, p * 5 + k AS i, lpad(to_hex(p * 5 + k), 32, '0')::uuid AS run, CASE WHEN k = 4 AND drift IS NULL THEN 'apply' ELSE 'plan' END AS kind
    FROM pulls, generate_series(0, 4) k;
INSERT INTO runs (id, seq, tenant_id, repository_id, pull_id, drift_id, kind, state, reported, outdated, revision, round, head, dest_branch,
        snapshot, after_merge, parallel, requested_by, comment_id, route, hooks, attempt, start_tick, created_at, started_at, ended_at)
    OVERRIDING SYSTEM VALUE
    SELECT run, i, tenant, repository, CASE WHEN drift IS NULL THEN p END, drift, kind, 'finished', 'finished', true, i, 1, md5(i::text), 'main',
        '{}', false, 3, 'user' || p % 499, 0, kind, '{}', 1, i, at, at, at
    FROM history;
INSERT INTO tasks (tenant_id, repository_id, run_id, position, dir, workspace, spec, source, undoes, destroys, applying, end_tick, result, run_seq, tag_set, created_at)
    SELECT tenant, repository, run, 0, dir, workspace, '{}', '{"dest": ""}', false, false, false, CASE kind WHEN 'apply' THEN i ELSE 0 END,
        '{"outcome": "succeeded"}', i, tag_set, at
    FROM history, (SELECT dir, workspace, tag_set FROM tasks LIMIT 1) own;
INSERT INTO deliveries (tenant_id, repository_id, delivery_id, kind, pull_number, actor, received_at)
    SELECT tenant, repository, run, 'pull_pushed', p, 'developer', at FROM history;

SELECT setval(name, 2000000) FROM unnest(ARRAY['ticks', 'runs_seq_seq', 'pull_requests_id_seq', 'drift_schedules_id_seq']) name;
RESET ALL;
