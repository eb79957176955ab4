{{/* The server's files by name: the bindings, and the pod templates that they and --pod-template point at. */}}
{{- define "stategraph.config" -}}
{{- $files := dict -}}

{{- $pools := dict -}}
{{- range $name, $pool := include "stategraph.pools" . | fromYaml -}}
  {{- $bound := pick $pool "tenant" "default" "labels" "allow" -}}
  {{- if eq $pool.mode "jobs" -}}
    {{- $file := printf "pool.%s.yml" $name -}}
    {{- $_ := set $files $file (include "stategraph.workerPod" (list $ $name)) -}}
    {{- $_ := set $bound "pod_template" $file -}}
    {{- with $pool.maxJobs }}{{ $_ := set $bound "max_jobs" (int .) }}{{ end -}}
  {{- else -}}
    {{- $_ := set $bound "token_env" (include "stategraph.tokenVariable" $name) -}}
  {{- end -}}
  {{- if ne $name "default" }}{{ $_ := set $pools $name $bound }}{{ end -}}
{{- end -}}

{{- $environments := dict -}}
{{- range $name, $environment := .Values.environments -}}
  {{- $bound := pick $environment "tenant" "pool" "variables" "allow" -}}
  {{- with $environment.secrets }}{{ $_ := set $bound "secrets" (print "../secrets/" .) }}{{ end -}}
  {{- with $environment.applySecrets }}{{ $_ := set $bound "apply_secrets" (print "../secrets/" .) }}{{ end -}}
  {{- $pool := include "stategraph.environmentPool" (list $ $environment) -}}
  {{- /* Its pod has that pool's identity, so it must not be had through another pool's rules. */ -}}
  {{- if and (or $environment.pod $environment.applyPod) (ne $pool "default") }}{{ $_ := set $bound "pool" $pool }}{{ end -}}
  {{- with $environment.pod -}}
    {{- $file := printf "environment.%s.yml" $name -}}
    {{- $_ := set $files $file (include "stategraph.workerPod" (list $ $pool .)) -}}
    {{- $_ := set $bound "pod_template" $file -}}
  {{- end -}}
  {{- with $environment.applyPod -}}
    {{- $file := printf "apply.%s.yml" $name -}}
    {{- $_ := set $files $file (include "stategraph.workerPod" (list $ $pool ($environment.pod | default dict) .)) -}}
    {{- $_ := set $bound "apply_pod_template" $file -}}
  {{- end -}}
  {{- $_ := set $environments $name $bound -}}
{{- end -}}

{{- set $files "bindings.yml" (dict "pools" $pools "environments" $environments | toYaml) | toYaml -}}
{{- end -}}
