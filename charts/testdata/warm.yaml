# No Jobs, and so no rights in the cluster.
image: {repository: registry.example.com/stategraph, tag: 1.2.3}
publicURL: https://stategraph.example.com
masterKey: {name: stategraph}
database: {url: {name: database}}
github: {token: {name: github}, webhookSecret: {name: github}}
defaultPool: {mode: warm, token: {name: workers}}
