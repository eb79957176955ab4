-- 100 states of 1,000 resources. Each has one instance, and depends on the three before it: directly on the last.
INSERT INTO states (tenant_id, group_id, name, workspace)
SELECT 'TENANT', gen_random_uuid(), 'state-' || n, 'default' FROM generate_series(1, 100) n;

INSERT INTO resources
SELECT tenant_id, id, md5(id::text || n)::uuid, 1, NULL, '', NULL, format('type_%s.r%s', n % 20, n), '', 'managed', 'type_' || n % 20, 'r' || n, 'aws',
    ARRAY[md5(id || 'target' || n)::uuid]
FROM states, generate_series(1, 1000) n WHERE tenant_id = 'TENANT' AND name ^@ 'state-' ORDER BY id;

INSERT INTO instances
SELECT tenant_id, state_id, id, 1, NULL, '', NULL, id, address, address, NULL, '', false,
    jsonb_build_object('id', 'i-' || substr(name, 2), 'tags', jsonb_build_object('Name', name), 'policy', repeat(id::text, 8))
FROM resources WHERE tenant_id = 'TENANT' AND provider = 'aws';

INSERT INTO edges
SELECT tenant_id, id, md5(id || 'target' || n - back)::uuid, md5(id::text || n)::uuid, back = 1
FROM states, generate_series(1, 1000) n, generate_series(1, 3) back WHERE tenant_id = 'TENANT' AND name ^@ 'state-' ORDER BY id;
