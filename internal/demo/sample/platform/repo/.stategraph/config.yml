engine:
  name: tofu

when_modified:
  file_patterns: ["${DIR}/*.tf", "${DIR}/*.tfvars", settings.json]

dirs:
  modules/**:
    when_modified:
      file_patterns: []
  staging:
    when_modified:
      depends_on: dir:network
  production:
    when_modified:
      depends_on: dir:network

stacks:
  names:
    shared:
      tag_query: dir:network or dir:dns
    staging:
      tag_query: dir:staging
    production:
      tag_query: dir:production
      rules:
        apply_after: [staging]

apply_requirements:
  checks:
    - tag_query: dir:staging or dir:production
      approved:
        enabled: true
        all_of: ["team:sre"]
