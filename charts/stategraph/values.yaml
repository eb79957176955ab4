# The chart makes no Secret and takes no credential as a value. A setting of the form {name, key} points at a key of
# a Secret that you made in the release's namespace, and is off while its name is empty.

image:
  # Required. Build the Dockerfile and push it to your registry.
  repository: ""
  # The chart's appVersion if empty. A digest wins over it.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets. With workers.namespace, they must be in both namespaces.
  pullSecrets: []

# Where people and the forge reach the server. https://<ingress.host> if empty.
publicURL: ""

# Required: 32 bytes in base64. Nothing else opens the plans and states, so keep a copy outside the cluster.
masterKey: {name: "", key: master-key}
# A second key that may open them, while you rotate.
oldMasterKey: {name: "", key: old-master-key}

# Give either url or trial.
database:
  # postgres://USER:PASSWORD@HOST:5432/DATABASE. Allow for 60 connections from each server, and for one more server
  # during an upgrade.
  url: {name: "", key: database-url}
  # One PostgreSQL pod with no backup, no replica and no TLS.
  trial:
    enabled: false
    # Read when the volume is first used. A later change does not reach PostgreSQL.
    password: {name: "", key: postgres-password}
    image: docker.io/library/postgres:17
    storage: 8Gi
    storageClass: ""
    resources:
      requests: {cpu: 100m, memory: 256Mi}
    # The user "postgres" of that image.
    podSecurityContext:
      runAsNonRoot: true
      runAsUser: 999
      runAsGroup: 999
      fsGroup: 999
      fsGroupChangePolicy: OnRootMismatch
      seccompProfile: {type: RuntimeDefault}

# Both forges are optional, since the console can connect one.
github:
  # For Enterprise Server: https://HOST/api/v3
  apiURL: ""
  # Either an App or a token.
  appID: 0
  appKey: {name: "", key: github-app-key}
  token: {name: "", key: github-token}
  webhookSecret: {name: "", key: github-webhook-secret}
gitlab:
  # For a self-managed GitLab: https://HOST/api/v4
  apiURL: ""
  token: {name: "", key: gitlab-token}
  webhookSecret: {name: "", key: gitlab-webhook-secret}

# Patterns such as acme/tf-*. Any repository if empty.
repoAllowlist: []
# The repository with the central config, one for each forge.
centralConfig: []
# Self-hosted forges that a tenant's admin may connect.
forgeURLs: []
allowForks: false

signIn:
  oidc:
    issuer: ""
    clientID: ""
    clientSecret: {name: "", key: oidc-client-secret}
    name: ""
    emailDomains: []
  github:
    clientID: ""
    clientSecret: {name: "", key: github-client-secret}
  gitlab:
    clientID: ""
    clientSecret: {name: "", key: gitlab-client-secret}

# How long to keep each, as in 90d; "0" is for ever. The server's default if empty.
keep:
  logs: ""
  plans: ""
  deliveries: ""

log:
  level: info
  format: json

# Each `pod` below takes these keys:
#
#   Replaced:  image, resources, affinity, topologySpreadConstraints, serviceAccountName, priorityClassName,
#              runtimeClassName, terminationGracePeriodSeconds
#   Merged:    labels, annotations, nodeSelector; env, volumes and initContainers by name; volumeMounts by path
#   Added to:  tolerations, envFrom
#
# The volumes data, home and tmp are emptyDirs. Any other flag of the program is a STATEGRAPH_* variable in env.

server:
  replicas: 2
  port: 8080
  # How long a stopping server goes on serving, so that load balancers can drop it first.
  drainSeconds: 10
  # How long a server may take to start, migrations included.
  startupSeconds: 600
  serviceAccountAnnotations: {}
  pod:
    resources:
      requests: {cpu: 250m, memory: 512Mi}

workers:
  # The release's if empty. One of their own is safer: whoever can create Jobs in a namespace can mount all of its
  # Secrets and use all of its service accounts, and the server creates Jobs.
  namespace: ""
  # Makes it, with the "restricted" Pod Security level. It is kept when the release is uninstalled.
  createNamespace: false
  # How workers reach the server. Its Service if empty.
  serverURL: ""
  # Engine processes at once in one pod. Size the memory request for it.
  concurrency: 3
  jobs:
    # Jobs at once, in all; then for one tenant and for one repository, where 0 is no cap of their own.
    max: 20
    maxPerTenant: 0
    maxPerRepo: 0
    # How long a pod may take to be scheduled and to pull its image.
    startTimeout: 10m
  # For the workers of every pool and tenant, so put credentials in a pool or an environment instead.
  pod:
    # How long an apply has to end when its pod is evicted or replaced. It is interrupted 15 minutes before that,
    # or halfway if that is later, so that the engine saves its state.
    terminationGracePeriodSeconds: 3600
    # No memory limit, since an apply that is killed may lose its state.
    resources:
      requests: {cpu: 500m, memory: 1Gi}

# The workers of the operator's runs that ask for no pool.
defaultPool:
  # jobs: a fresh pod for each run. warm: pods that stay, and keep their caches. external: workers that you run.
  mode: jobs
  # For warm and external. With workers.namespace, a warm pool's Secret must be in both namespaces.
  token: {name: "", key: worker-token}
  # For warm.
  replicas: 2
  # For a cloud's workload identity. Each pool has a service account of its own, with no rights in the cluster.
  serviceAccountAnnotations: {}
  # NetworkPolicy rules, on top of networkPolicy.workerEgress.
  egress: []
  # Goes over workers.pod.
  pod: {}

# Each takes the keys of defaultPool, from which it inherits nothing, and tenant, default, labels, allow and maxJobs.
pools: {}
#  vpc:
#    labels: [private]
#    maxJobs: 5
#    allow: [{repos: [acme/infra]}]
#    pod:
#      nodeSelector: {network: private}

# Each takes tenant, pool, variables and allow, and:
#   secrets, applySecrets    names of Secrets in the release's namespace, whose keys become masked variables
#   pod, applyPod            for Jobs: pod goes over the pool's, and applyPod over that, for applies alone
environments: {}
#  production:
#    pool: vpc
#    variables: {AWS_REGION: eu-west-1}
#    secrets: production-read
#    applyPod:
#      serviceAccountName: production-deployer
#    allow: [{repos: [acme/infra], dirs: ["prod/**"], branches: [main]}]

service:
  type: ClusterIP
  # Some network plugins apply a policy rightly only if this is the container's own port.
  port: 8080
  annotations: {}

ingress:
  enabled: false
  host: ""
  className: ""
  # The Secret with the certificate. Leave it empty if TLS ends elsewhere.
  tlsSecret: ""
  # Have the controller take bodies of 256 MiB and wait a minute for an answer. States are that large, webhooks reach
  # 25 MiB, and a query may take 30 s. For ingress-nginx:
  #   nginx.ingress.kubernetes.io/proxy-body-size: 256m
  #   nginx.ingress.kubernetes.io/proxy-read-timeout: "60"
  annotations: {}

# Metrics have a port and a Service of their own, which neither the ingress nor a load balancer exposes.
metrics:
  enabled: true
  port: 9090
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}

# The servers' egress is not limited: they need the forge, the database and the cluster's API.
networkPolicy:
  enabled: true
  # Who may reach the servers besides the workers, as NetworkPolicy peers. Anyone if empty.
  serverFrom: []
  # Who may read the metrics. Nobody if empty.
  metricsFrom:
    - namespaceSelector: {}
  # What workers may reach besides the servers: DNS, HTTPS and SSH. That shuts out the database wherever it is, and
  # the node's metadata service. EKS Pod Identity and GKE Workload Identity are plain HTTP, and need a pool's egress.
  workerEgress:
    - ports:
        - {protocol: UDP, port: 53}
        - {protocol: TCP, port: 53}
        - {protocol: UDP, port: 5353} # OpenShift's DNS
        - {protocol: TCP, port: 5353}
        - {protocol: TCP, port: 443}
        - {protocol: TCP, port: 22}

# Lets a node drain take one server, and one worker of each warm pool, at a time.
disruptionBudget:
  enabled: true

rbac:
  create: true

# For servers and workers. Where the cluster picks the user, as OpenShift does, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
# For every container.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# The start of every object's name. The release's name, with "-stategraph" unless it has that, if empty.
fullnameOverride: ""
