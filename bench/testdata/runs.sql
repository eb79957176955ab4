-- A million runs of one tenant, with two tasks each, in 200 repositories of 50 dirspaces. Each ten runs are a pull request's
-- nine and a drift check. One user, one tag and one status are only among the oldest, and the tag "legacy" on all of the first 50,000.
SET session_replication_role = replica; -- The keys are right by construction, and checking them would double the time.

CREATE TEMPORARY TABLE repos AS
    SELECT n, md5('repository' || n)::uuid AS id, (SELECT id FROM tenants) AS tenant FROM generate_series(0, 199) n;
INSERT INTO repositories (id, tenant_id, forge, forge_id, via, path, clone_url, installation, sweep_due_at)
    SELECT id, tenant, 'github', n, 'github', 'acme/repo' || n, '', 0, now() + interval '1 day' FROM repos;
INSERT INTO drift_schedules (id, tenant_id, repository_id, name) OVERRIDING SYSTEM VALUE SELECT n + 1, tenant, id, 'nightly' FROM repos;
INSERT INTO pull_requests (id, tenant_id, repository_id, number, state, title) OVERRIDING SYSTEM VALUE
    SELECT p + 1, tenant, id, p / 200 + 1, 'merged', 'Make the change numbered ' || p FROM generate_series(0, 99999) p JOIN repos ON n = p % 200;

INSERT INTO tag_sets (id, tenant_id, repository_id, dir, tags)
    SELECT md5(n || dir || extra)::uuid, tenant, id, dir, array_remove(ARRAY['dir:' || dir, 'stack_name:default', 'workspace:default', env, extra], '')
    FROM repos, generate_series(0, 49) d, coalesce((ARRAY['prod', 'dev'])[d % 2 + 1]) env, concat(env, '/service', n, '-', d) dir,
        unnest(CASE WHEN d > 0 THEN ARRAY[''] WHEN n > 0 THEN ARRAY['', 'legacy'] ELSE ARRAY['', 'legacy', 'once'] END) extra;

INSERT INTO runs (id, seq, tenant_id, repository_id, pull_id, drift_id, kind, state, reported, task_failed, totals, revision, round, head, dest_branch,
        snapshot, after_merge, parallel, requested_by, comment_id, route, hooks, pool, attempt, worker, lease_until, created_at, started_at, ended_at)
    OVERRIDING SYSTEM VALUE
    SELECT md5('run' || i)::uuid, i + 1, tenant, id, CASE WHEN i % 10 < 9 THEN i / 10 + 1 END, CASE WHEN i % 10 = 9 THEN n + 1 END, kind, state, state,
        i % 17 = 0, '{"add": 2, "destroy": 2, "has_changes": true}', 1, 1, md5(i::text), 'main',
        jsonb_build_object('commit', md5(i::text), 'head', md5(i::text), 'dest', md5(n::text)), false, 3,
        CASE WHEN i = 0 THEN 'once' WHEN i % 10 = 9 THEN 'drift' ELSE 'user' || i / 10 % 499 END, 0, kind, '{}', 'elsewhere', 1, 'worker-1',
        now() + interval '1 day', at, at, CASE WHEN i < 999960 THEN at + interval '40 seconds' END
    FROM generate_series(0, 999999) i, LATERAL (SELECT i / 10 % 200 AS n) r, LATERAL (SELECT md5('repository' || n)::uuid AS id, (SELECT id FROM tenants) AS tenant) o,
        LATERAL (SELECT now() - (1000000 - i) * interval '1 minute' AS at, CASE WHEN i % 10 IN (4, 8) THEN 'apply' ELSE 'plan' END AS kind, CASE
            WHEN i = 4 THEN 'lost' WHEN i >= 999980 THEN 'queued' WHEN i >= 999960 THEN 'running' WHEN i % 23 = 1 THEN 'aborted' ELSE 'finished' END AS state) v;

INSERT INTO tasks (tenant_id, repository_id, run_id, position, dir, workspace, spec, source, undoes, destroys, applying, result, run_seq, tag_set)
    SELECT tenant_id, repository_id, id, position, dir, 'default', jsonb_build_object('op', kind, 'dir', dir), '{}', false, false, false,
        '{"outcome": "succeeded", "has_changes": true, "changes": {"add": 1, "destroy": ["aws_instance.old"]}}', seq,
        md5(n || dir || CASE WHEN position > 0 OR seq > 50000 THEN '' WHEN seq = 1 THEN 'once' ELSE 'legacy' END)::uuid
    FROM runs, generate_series(0, 1) position,
        LATERAL (SELECT (seq - 1) / 10 % 200 AS n, CASE WHEN position = 0 AND seq <= 50000 THEN 0 ELSE (seq / 2000 + position) % 50 END AS d) v,
        LATERAL (SELECT (ARRAY['prod', 'dev'])[d % 2 + 1] || '/service' || n || '-' || d AS dir) w;
