-- What a tenant's pull requests leave behind: a run with its log, a lock, drift schedules and audit entries.
DO $$
DECLARE
    me uuid := 'TENANT';
    repo uuid := gen_random_uuid();
    pull bigint;
BEGIN
    INSERT INTO repositories (id, tenant_id, forge, forge_id, via, path, clone_url, installation) VALUES (repo, me, 'NAME', 1, 'github', 'NAME/infra', '', 0);
    INSERT INTO pull_requests (tenant_id, repository_id, number, state, author) VALUES (me, repo, 7, 'open', 'NAME-ann') RETURNING id INTO pull;
    INSERT INTO drift_schedules (tenant_id, repository_id, name, definition, next_at) VALUES (me, repo, 'NAME-nightly', 'daily', now()), (me, repo, 'NAME-paused', 'daily', NULL);
    INSERT INTO audit_entries (tenant_id, repository_id, pull_number, commit_id, actor, action, outcome, details)
    SELECT me, repo, 7, 'c0ffee', 'NAME-ann', action, 'allowed', '{}' FROM unnest(ARRAY['autoplan', 'plan']) AS action;
    INSERT INTO runs (id, tenant_id, repository_id, pull_id, kind, state, revision, round, head, dest_branch, snapshot, after_merge, parallel,
        requested_by, comment_id, route, hooks, attempt)
    VALUES ('RUN', me, repo, pull, 'plan', 'finished', 1, 1, 'c0ffee', 'main', '{}', false, 1, 'NAME-ann', 0, 'plan', '{"env": "NAME-hush"}', 1);
    INSERT INTO tasks (tenant_id, repository_id, run_id, position, dir, workspace, spec, source, undoes, destroys, applying, result)
    VALUES (me, repo, 'RUN', 0, 'NAME-dir', 'default', '{"env": {"A": "NAME-hush"}}', '{}', false, false, false, '{"outcome": "succeeded", "changes": {"add": 1}}');
    INSERT INTO log_steps VALUES (me, 'RUN', 1, 0, 0, 'NAME-dir:default', 'plan', now(), now(), 'succeeded', octet_length('the log of NAME'));
    INSERT INTO log_chunks VALUES (me, 'RUN', 1, 0, 0, 0, 'the log of NAME');
    INSERT INTO lock_parties VALUES (me, repo, 7, 'open', 'main');
    INSERT INTO locks (tenant_id, repository_id, holder, dir, workspace, branch) VALUES (me, repo, 7, 'NAME-dir', 'default', '');
    INSERT INTO interventions (id, tenant_id, pull_id, act, member, door, run_id, locks, status, answer, fresh)
    VALUES ('RUN', me, pull, 'cancel', 'NAME-ann', 'console', 'RUN', '', 'refused', 'too late', false);
END
$$
