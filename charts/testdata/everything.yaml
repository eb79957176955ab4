# Every setting that reaches the program.
image: {repository: registry.example.com/stategraph, pullSecrets: [registry]}
masterKey: {name: keys}
oldMasterKey: {name: keys}
database: {url: {name: database, key: uri}}
github:
  apiURL: https://github.example.com/api/v3
  appID: 12345678
  appKey: {name: github}
  webhookSecret: {name: github}
gitlab:
  apiURL: https://gitlab.example.com/api/v4
  token: {name: gitlab}
  webhookSecret: {name: gitlab}
repoAllowlist: ["*:acme/**", "github:labs/infra"]
centralConfig: ["github:acme/config"]
forgeURLs: [https://git.example.com]
allowForks: true
signIn:
  oidc: {issuer: https://id.example.com, clientID: "0123", clientSecret: {name: sign-in}, name: "Acme: \"SSO\"", emailDomains: [example.com]}
  github: {clientID: hub, clientSecret: {name: sign-in}}
  gitlab: {clientID: lab, clientSecret: {name: sign-in}}
keep: {logs: 90d, plans: 720h, deliveries: 0}
server:
  replicas: 3
  pod:
    env: [{name: STATEGRAPH_RUN_TIMEOUT, value: 2h}]
workers:
  namespace: runs
  createNamespace: true
  jobs: {maxPerTenant: 10, maxPerRepo: 4}
  pod:
    nodeSelector: {role: runs}
    tolerations: [{key: runs, operator: Exists}]
    env: [{name: HTTPS_PROXY, value: "http://proxy:3128"}, {name: REGION, value: any}]
defaultPool:
  serviceAccountAnnotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::1:role/operator"}
  pod:
    envFrom: [{secretRef: {name: operator-cloud}}]
pools:
  vpc:
    labels: [private]
    maxJobs: 5
    allow: [{repos: ["github:acme/infra"]}]
    egress: [{to: [{ipBlock: {cidr: 10.1.0.0/16}}]}]
    pod:
      image: registry.example.com/stategraph-aws:1
      resources: {requests: {memory: 8Gi}}
      nodeSelector: {network: private}
      tolerations: [{key: private, operator: Exists}]
      labels: {team: network, app.kubernetes.io/component: server}
      env: [{name: REGION, value: eu-west-1}]
      volumes: [{name: data, emptyDir: {sizeLimit: 20Gi}}, {name: ssh, secret: {secretName: modules}}]
      volumeMounts: [{name: ssh, mountPath: /etc/modules}]
  labs:
    tenant: labs
    default: true
    allow: [{repos: ["*:**"]}]
  quick-plans:
    mode: warm
    token: {name: quick}
    allow: [{repos: ["*:acme/**"], runs: [plan]}]
    pod: {terminationGracePeriodSeconds: 120}
  factory:
    mode: external
    token: {name: factory, key: token}
    allow: [{repos: ["gitlab:acme/factory"]}]
environments:
  production:
    pool: vpc
    variables: {AWS_REGION: eu-west-1, CONFIRM: "yes", ACCOUNT: "012345678901"}
    secrets: production-read
    applySecrets: production-write
    pod: {serviceAccountName: reader, priorityClassName: urgent}
    applyPod: {serviceAccountName: deployer}
    allow: [{repos: ["github:acme/infra"], dirs: ["prod/**"], branches: [main]}]
  staging:
    secrets: production-read
    allow: [{repos: ["github:acme/infra"], forks: true}]
  Labs.test:
    tenant: labs
    applyPod: {serviceAccountName: labs-deployer}
    allow: [{repos: ["*:**"]}]
service: {type: LoadBalancer}
ingress: {enabled: true, host: stategraph.example.com, className: public, tlsSecret: certificate}
metrics: {serviceMonitor: {enabled: true, labels: {release: prometheus}}}
networkPolicy:
  serverFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}]
