# Every directory with .tf files is a root, and is planned when a pull request changes it.
engine:
  name: tofu

dirs:
  network:
    tags: [shared]
  app:
    tags: [service]

# This root's state is in the graph, so a pull request plans and locks only the resources that it needs.
workflows:
  - tag_query: dir:services
    engine:
      name: stategraph
      tf_cmd: tofu
