-- A repository with a schedule that watches, one that reconciles, and one that was removed.
WITH repository AS (
    INSERT INTO repositories (tenant_id, forge, forge_id, via, path, clone_url, installation)
    VALUES ($1, 'github example.com', 1, 'github', 'acme/infra', 'https://example.com/acme/infra.git', 0) RETURNING id
), synced AS (
    INSERT INTO drift_syncs (tenant_id, repository_id) SELECT $1, id FROM repository
)
INSERT INTO drift_schedules (tenant_id, repository_id, name, definition, terms, group_by, cycle, started_at, next_at)
SELECT $1, repository.id, name, definition, terms::jsonb, group_by, 1, now() - interval '3 hours', now() + interval '5 hours 30 minutes'
FROM repository, (VALUES
    ('watch', 'daily', '{"every": "daily"}', 'dirspace'),
    ('repair', 'weekly', '{"every": "weekly", "tag_query": "staging", "window": "23:00 CET to 04:00 CET", "reconciles": true}', ''),
    ('removed', '', '{}', '')
) AS s (name, definition, terms, group_by)
