{{/* One line for each mistake that the schema cannot see, or could not explain. */}}
{{- define "stategraph.mistakes" -}}
{{- with .Values }}

{{- if not .image.repository }}
image.repository is empty: build the Dockerfile, push the image to your registry, and name it here
{{- end }}
{{- if not .masterKey.name }}
masterKey.name is empty: name a Secret whose key {{ .masterKey.key }} holds the output of `openssl rand -base64 32`, and keep a copy
{{- end }}
{{- if and .ingress.enabled (not .ingress.host) }}
ingress.enabled needs ingress.host
{{- else if not (or .publicURL .ingress.enabled) }}
publicURL is empty: give the address at which people and the forge reach the server, or set ingress.enabled and ingress.host
{{- end }}

{{- if and .database.url.name .database.trial.enabled }}
database.url.name and database.trial.enabled are both set: choose one
{{- else if not (or .database.url.name .database.trial.enabled) }}
there is no database: name a Secret with its URL in database.url.name, or set database.trial.enabled
{{- else if and .database.trial.enabled (not .database.trial.password.name) }}
database.trial.password.name is empty: name a Secret whose key {{ .database.trial.password.key }} holds a password
{{- end }}

{{- if and .github.token.name (or .github.appID .github.appKey.name) }}
github has both a token and an App: choose one
{{- else if ne (empty .github.appID) (empty .github.appKey.name) }}
github.appID and github.appKey.name go together: set both
{{- else if ne (empty (or .github.token.name .github.appID)) (empty .github.webhookSecret.name) }}
github.webhookSecret.name and a token or an App go together: set both
{{- end }}
{{- if ne (empty .gitlab.token.name) (empty .gitlab.webhookSecret.name) }}
gitlab.token.name and gitlab.webhookSecret.name go together: set both
{{- end }}
{{- range $name, $provider := .signIn }}
{{- if ne (empty $provider.clientID) (empty $provider.clientSecret.name) }}
signIn.{{ $name }}.clientID and signIn.{{ $name }}.clientSecret.name go together: set both
{{- end }}
{{- end }}
{{- if ne (empty .signIn.oidc.issuer) (empty .signIn.oidc.clientID) }}
signIn.oidc.issuer and signIn.oidc.clientID go together: set both
{{- end }}

{{- if and .metrics.serviceMonitor.enabled (not .metrics.enabled) }}
metrics.serviceMonitor.enabled needs metrics.enabled
{{- end }}
{{- if and .metrics.enabled (eq (int .metrics.port) (int .server.port)) }}
metrics.port is the same as server.port: give each its own
{{- end }}
{{- $grace := .server.pod.terminationGracePeriodSeconds }}
{{- if and $grace (lt (int $grace) (add .server.drainSeconds 75)) }}
server.pod.terminationGracePeriodSeconds would cut the drain short: make it at least 75 more than server.drainSeconds, or leave it out
{{- end }}
{{- range .server.pod.env }}
{{- if eq .name "STATEGRAPH_NO_WORKER" }}
server.pod.env sets STATEGRAPH_NO_WORKER, but plans on the built-in worker could read every credential: use defaultPool.mode=warm instead
{{- end }}
{{- end }}
{{- if and .workers.createNamespace (eq (include "stategraph.workerNamespace" $) $.Release.Namespace) }}
workers.createNamespace needs a workers.namespace other than the release's
{{- end }}
{{- if hasKey .pools "default" }}
pools.default has a reserved name: use defaultPool, or rename it
{{- end }}

{{- end }}

{{- $pools := include "stategraph.pools" . | fromYaml }}
{{- $tokens := dict }}
{{- range $name, $pool := $pools }}
{{- $at := eq $name "default" | ternary "defaultPool" (print "pools." $name) }}
{{- $token := print $pool.token.name "/" $pool.token.key }}
{{- if eq $pool.mode "jobs" }}
{{- if $pool.token.name }}
{{ $at }}.token is set, but each Job gets a token of its own: remove it, or set {{ $at }}.mode to warm or external
{{- end }}
{{- else if not $pool.token.name }}
{{ $at }}.token.name is empty: name a Secret whose key {{ $pool.token.key }} holds the output of `openssl rand -hex 32`
{{- else if hasKey $tokens $token }}
{{ $at }} has the same token as {{ get $tokens $token }}: give each its own
{{- end }}
{{- $_ := set $tokens $token $at }}
{{- if and $pool.maxJobs (ne $pool.mode "jobs") }}
{{ $at }}.maxJobs is only for the mode jobs: remove it
{{- end }}
{{- if and (eq $pool.mode "external") (or $pool.pod $pool.egress $pool.serviceAccountAnnotations) }}
{{ $at }} is external, so its pod, egress and serviceAccountAnnotations would do nothing: remove them
{{- end }}
{{- if and $pool.default (eq $pool.tenant "default") }}
{{ $at }}.default is for another tenant's pool: set its tenant, or use defaultPool
{{- end }}
{{- end }}

{{- range $name, $environment := .Values.environments }}
{{- $pool := include "stategraph.environmentPool" (list $ $environment) | get $pools | default dict }}
{{- if and $environment.pool (not (hasKey $.Values.pools $environment.pool)) }}
environments.{{ $name }}.pool is {{ $environment.pool }}, which is not in pools
{{- else if and $pool (ne $pool.tenant ($environment.tenant | default "default")) }}
environments.{{ $name }} and its pool belong to different tenants: give both the same
{{- else if and (or $environment.pod $environment.applyPod) (ne ($pool.mode | default "") "jobs") }}
environments.{{ $name }} has a pod, which only a Job can have: set its pool to one with the mode jobs
{{- end }}
{{- end }}
{{- end -}}

{{/* Fails with all of them at once. A template that could trip over one calls this first. */}}
{{- define "stategraph.check" -}}
{{- with include "stategraph.mistakes" . -}}
{{- fail (print "the values cannot be installed:" (replace "\n" "\n- " .)) -}}
{{- end -}}
{{- end -}}
