{{/* Every pool by name, with its defaults filled in. defaultPool is "default". Gives YAML. */}}
{{- define "stategraph.pools" -}}
{{- $pools := dict -}}
{{- range $name, $given := set (deepCopy .Values.pools) "default" .Values.defaultPool -}}
  {{- $pool := dict "mode" "jobs" "replicas" 2 "tenant" "default" "pod" dict -}}
  {{- range $key, $value := $given }}{{ $_ := set $pool $key $value }}{{ end -}}
  {{- $_ := set $pool "token" (mergeOverwrite (dict "name" "" "key" "worker-token") ($given.token | default dict)) -}}
  {{- $_ := set $pools $name $pool -}}
{{- end -}}
{{- toYaml $pools -}}
{{- end -}}

{{/* Not empty if any pool runs Jobs. */}}
{{- define "stategraph.hasJobs" -}}
{{- range include "stategraph.pools" . | fromYaml }}{{ if eq .mode "jobs" }}true{{ end }}{{ end -}}
{{- end -}}

{{/* POOL: the server's variable that holds a named pool's token. */}}
{{- define "stategraph.tokenVariable" -}}
POOL_TOKEN_{{ . | upper | replace "-" "_" }}
{{- end -}}

{{/* (list $ ENVIRONMENT): the pool that an environment's pod goes over. That is its own, or else its tenant's default. */}}
{{- define "stategraph.environmentPool" -}}
{{- $environment := last . -}}
{{- if $environment.pool -}}
  {{- $environment.pool -}}
{{- else -}}
  {{- $found := "" -}}
  {{- range $name, $pool := include "stategraph.pools" (first .) | fromYaml -}}
    {{- if and (or $pool.default (eq $name "default")) (eq $pool.tenant ($environment.tenant | default "default")) -}}
      {{- $found = $name -}}
    {{- end -}}
  {{- end -}}
  {{- $found -}}
{{- end -}}
{{- end -}}

{{/* (list $ POOL LAYER...): the pod of a pool's workers, with an environment's layers over it. */}}
{{- define "stategraph.workerPod" -}}
{{- $ := first . -}}
{{- $name := index . 1 -}}
{{- $pool := get (include "stategraph.pools" $ | fromYaml) $name -}}
{{- $selector := include "stategraph.poolSelector" (list $ $name) -}}
{{- $given := concat (list $.Values.workers.pod $pool.pod) (slice . 2) -}}
{{- $layers := list (dict
      "serviceAccountName" (include "stategraph.poolName" (list $ $name))
      "env" (list (dict "name" "STATEGRAPH_CONCURRENCY" "value" (toString (int $.Values.workers.concurrency))))) -}}
{{- if eq $pool.mode "warm" -}}
  {{- $grace := (include "stategraph.layer" $given | fromYaml).terminationGracePeriodSeconds -}}
  {{- $layers = append $layers (include "stategraph.warmLayer" (list $ $pool (int $grace)) | fromYaml) -}}
  {{- $layers = append $layers (include "stategraph.spread" $selector | fromYaml) -}}
{{- end -}}
{{- include "stategraph.podTemplate" (dict "root" $ "layers" (concat $layers $given) "selector" $selector "token" false
      "container" (dict "name" "worker" "args" (list "worker"))) -}}
{{- end -}}

{{/* (list $ POOL GRACE). As for a Job, the end of the grace period is left for an interrupted engine to save its state. */}}
{{- define "stategraph.warmLayer" -}}
{{- $grace := last . -}}
env:
  - {name: STATEGRAPH_SERVER_URL, value: {{ include "stategraph.serverURL" (first .) | quote }}}
  - {name: STATEGRAPH_STOP_TIMEOUT, value: {{ sub $grace (min 900 (div $grace 2)) }}s}
  - {name: STATEGRAPH_WORKER_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
  {{ include "stategraph.secretVariable" (list "STATEGRAPH_WORKER_TOKEN" (index . 1).token) }}
{{- end -}}
