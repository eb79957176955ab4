# The least that can be installed.
image: {repository: registry.example.com/stategraph}
publicURL: https://stategraph.example.com
masterKey: {name: stategraph}
database:
  trial: {enabled: true, password: {name: stategraph}}
