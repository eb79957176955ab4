package sqlpages

// example is a query to start from. None names a state or a provider, so each makes sense in any tenant.
type example struct{ Title, SQL string }

var examples = []example{
	{"Resource types", `SELECT type, count(*) AS resources, count(DISTINCT state_id) AS states
FROM resources
WHERE mode = 'managed'
GROUP BY type
ORDER BY resources DESC, type`},
	{"Largest states", `SELECT name, workspace, resource_count, instance_count, updated_at
FROM states
ORDER BY instance_count DESC, name`},
	{"No owner tag", `SELECT state_name, address, attributes->'tags' AS tags
FROM instances
WHERE attributes ? 'tags' AND attributes->'tags'->>'owner' IS NULL
ORDER BY state_name, address`},
	{"Most needed", `SELECT r.state_name, r.address, count(*) AS dependents
FROM dependencies d JOIN resources r ON r.id = d.resource_id
GROUP BY r.state_name, r.address
ORDER BY dependents DESC, r.address
LIMIT 50`},
	{"State readers", `SELECT reader.name AS reader, source.name AS source, d.address
FROM state_dependencies d
JOIN states source ON source.id = d.state_id
JOIN states reader ON reader.id = d.dependent_state_id
ORDER BY reader, source`},
	{"Failed runs", `SELECT created_at, repository, pull_number, kind, requested_by, failed_dirspaces, error
FROM runs
WHERE status = 'failed' AND created_at > now() - interval '7 days'
ORDER BY created_at DESC`},
	{"Oldest locks", `SELECT kind, coalesce(state_name, repository || '/' || dir) AS what, holder,
  date_trunc('second', now() - taken_at) AS held
FROM locks
ORDER BY taken_at`},
}
