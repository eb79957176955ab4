{{/* The server's flags, as variables without their prefix. An empty one is left out. */}}
{{- define "stategraph.settings" -}}
{{- with .Values -}}
LISTEN: ":{{ int .server.port }}"
PUBLIC_URL: {{ include "stategraph.publicURL" $ | quote }}
DRAIN_DELAY: {{ int .server.drainSeconds }}s
BINDINGS: /etc/stategraph/config/bindings.yml
{{- /* A plan on the built-in worker could read every credential, and the link would make a log's reader the operator. */}}
NO_WORKER: "true"
NO_SIGN_IN_LINK: "true"
{{- if .metrics.enabled }}
METRICS_LISTEN: ":{{ int .metrics.port }}"
{{- end }}
{{- if .database.trial.enabled }}
DATABASE_URL: postgres://stategraph@{{ include "stategraph.fullname" $ }}-postgres.{{ $.Release.Namespace }}.svc:5432/stategraph?sslmode=disable
{{- end }}
{{- if eq .defaultPool.mode "jobs" }}
POD_TEMPLATE: /etc/stategraph/config/pool.default.yml
{{- end }}
{{- if include "stategraph.hasJobs" $ }}
JOB_NAMESPACE: {{ include "stategraph.workerNamespace" $ | quote }}
JOB_SERVER_URL: {{ include "stategraph.serverURL" $ | quote }}
JOB_START_TIMEOUT: {{ quote .workers.jobs.startTimeout }}
MAX_JOBS: "{{ int .workers.jobs.max }}"
MAX_TENANT_JOBS: "{{ int .workers.jobs.maxPerTenant }}"
MAX_REPO_JOBS: "{{ int .workers.jobs.maxPerRepo }}"
{{- end }}
GITHUB_API_URL: {{ quote .github.apiURL }}
GITHUB_APP_ID: "{{ int64 .github.appID | default "" }}"
GITLAB_API_URL: {{ quote .gitlab.apiURL }}
REPO_ALLOWLIST: {{ join "," .repoAllowlist | quote }}
CENTRAL_CONFIG: {{ join "," .centralConfig | quote }}
FORGE_URLS: {{ join "," .forgeURLs | quote }}
ALLOW_FORKS: {{ .allowForks | default "" | quote }}
OIDC_ISSUER: {{ quote .signIn.oidc.issuer }}
OIDC_CLIENT_ID: {{ quote .signIn.oidc.clientID }}
OIDC_NAME: {{ quote .signIn.oidc.name }}
OIDC_EMAIL_DOMAINS: {{ join "," .signIn.oidc.emailDomains | quote }}
GITHUB_CLIENT_ID: {{ quote .signIn.github.clientID }}
GITLAB_CLIENT_ID: {{ quote .signIn.gitlab.clientID }}
KEEP_LOGS: {{ quote .keep.logs }}
KEEP_PLANS: {{ quote .keep.plans }}
KEEP_DELIVERIES: {{ quote .keep.deliveries }}
{{- end -}}
{{- end -}}

{{/* The server's variables that come from Secrets. */}}
{{- define "stategraph.credentials" -}}
{{- with .Values -}}
STATEGRAPH_MASTER_KEY: {{ toJson .masterKey }}
STATEGRAPH_OLD_MASTER_KEY: {{ toJson .oldMasterKey }}
STATEGRAPH_DATABASE_URL: {{ toJson .database.url }}
STATEGRAPH_GITHUB_APP_KEY: {{ toJson .github.appKey }}
STATEGRAPH_GITHUB_TOKEN: {{ toJson .github.token }}
STATEGRAPH_GITHUB_WEBHOOK_SECRET: {{ toJson .github.webhookSecret }}
STATEGRAPH_GITLAB_TOKEN: {{ toJson .gitlab.token }}
STATEGRAPH_GITLAB_WEBHOOK_SECRET: {{ toJson .gitlab.webhookSecret }}
STATEGRAPH_OIDC_CLIENT_SECRET: {{ toJson .signIn.oidc.clientSecret }}
STATEGRAPH_GITHUB_CLIENT_SECRET: {{ toJson .signIn.github.clientSecret }}
STATEGRAPH_GITLAB_CLIENT_SECRET: {{ toJson .signIn.gitlab.clientSecret }}
{{- if .database.trial.enabled }}
{{- /* Outside the URL, a password needs no escaping. */}}
PGPASSWORD: {{ toJson .database.trial.password }}
{{- end }}
{{- end }}
{{- range $name, $pool := include "stategraph.pools" . | fromYaml }}
{{ eq $name "default" | ternary "STATEGRAPH_WORKER_TOKEN" (include "stategraph.tokenVariable" $name) }}: {{ toJson $pool.token }}
{{- end }}
{{- end -}}

{{/* The layer under server.pod. */}}
{{- define "stategraph.serverLayer" -}}
{{- $secrets := list -}}
{{- range .Values.environments }}{{ $secrets = concat $secrets (list .secrets .applySecrets) }}{{ end -}}
{{- $secrets = compact $secrets | uniq -}}
serviceAccountName: {{ include "stategraph.fullname" . | quote }}
{{- /* After the drain, requests in flight get a minute, and then jobs a few seconds. */}}
terminationGracePeriodSeconds: {{ add .Values.server.drainSeconds 90 }}
annotations:
  checksum/config: {{ include "stategraph.config" . | sha256sum | quote }}
  {{- /* Its emptyDirs hold only caches. */}}
  cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
{{ include "stategraph.selector" (list . "server") | include "stategraph.spread" }}
env:
  {{- range $name, $value := include "stategraph.settings" . | fromYaml }}
  {{- if $value }}
  - {name: STATEGRAPH_{{ $name }}, value: {{ quote $value }}}
  {{- end }}
  {{- end }}
  {{- range $name, $reference := include "stategraph.credentials" . | fromYaml }}
  {{ include "stategraph.secretVariable" (list $name $reference) }}
  {{- end }}
volumes:
  - {name: config, configMap: {name: {{ include "stategraph.fullname" . | quote }}}}
  {{- range $i, $secret := $secrets }}
  - {name: environment-{{ $i }}, secret: {secretName: {{ quote $secret }}}}
  {{- end }}
volumeMounts:
  - {name: config, mountPath: /etc/stategraph/config, readOnly: true}
  {{- range $i, $secret := $secrets }}
  - {name: environment-{{ $i }}, mountPath: /etc/stategraph/secrets/{{ $secret }}, readOnly: true}
  {{- end }}
{{- end -}}

{{- define "stategraph.serverContainer" -}}
name: server
args: [serve]
ports:
  - {name: http, containerPort: {{ int .Values.server.port }}}
  {{- if .Values.metrics.enabled }}
  - {name: metrics, containerPort: {{ int .Values.metrics.port }}}
  {{- end }}
startupProbe:
  httpGet: {path: /healthz, port: http}
  periodSeconds: 2
  failureThreshold: {{ div .Values.server.startupSeconds 2 }}
{{- /* /readyz gives the database two seconds. */}}
readinessProbe:
  httpGet: {path: /readyz, port: http}
  periodSeconds: 5
  timeoutSeconds: 3
{{- /* /healthz does not ask the database, whose outage no restart would mend. */}}
livenessProbe:
  httpGet: {path: /healthz, port: http}
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
{{- end -}}
