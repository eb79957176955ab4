{{/* Joins a list of `pod` values, each over the one before, by the rules in values.yaml. Gives YAML. */}}
{{- define "stategraph.layer" -}}
{{- $identity := dict "env" "name" "volumes" "name" "initContainers" "name" "volumeMounts" "mountPath" -}}
{{- $pod := dict -}}
{{- range $layer := . -}}
  {{- range $key, $value := $layer -}}
    {{- $under := get $pod $key -}}
    {{- if has $key (list "labels" "annotations" "nodeSelector") -}}
      {{- $value = mergeOverwrite (dict) ($under | default dict) $value -}}
    {{- else if has $key (list "tolerations" "envFrom") -}}
      {{- $value = concat ($under | default list) $value -}}
    {{- else if hasKey $identity $key -}}
      {{- $field := get $identity $key -}}
      {{- $replaced := list -}}
      {{- range $value }}{{ $replaced = append $replaced (get . $field) }}{{ end -}}
      {{- $kept := list -}}
      {{- range $under | default list -}}
        {{- if not (has (get . $field) $replaced) }}{{ $kept = append $kept . }}{{ end -}}
      {{- end -}}
      {{- $value = concat $kept $value -}}
    {{- end -}}
    {{- $_ := set $pod $key $value -}}
  {{- end -}}
{{- end -}}
{{- toYaml $pod -}}
{{- end -}}

{{/* The bottom layer of servers and workers. */}}
{{- define "stategraph.basePod" -}}
image: {{ include "stategraph.image" . | quote }}
env:
  - {name: HOME, value: /home/stategraph}
  - {name: STATEGRAPH_DATA_DIR, value: /var/lib/stategraph}
  - {name: STATEGRAPH_LOG_LEVEL, value: {{ .Values.log.level }}}
  - {name: STATEGRAPH_LOG_FORMAT, value: {{ .Values.log.format }}}
volumes:
  - {name: data, emptyDir: {}}
  - {name: home, emptyDir: {}}
  - {name: tmp, emptyDir: {}}
volumeMounts:
  - {name: data, mountPath: /var/lib/stategraph}
  - {name: home, mountPath: /home/stategraph}
  - {name: tmp, mountPath: /tmp}
{{- end -}}

{{/* A layer that spreads the pods with these labels over nodes and zones, as far as there are any. */}}
{{- define "stategraph.spread" -}}
topologySpreadConstraints:
  {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ . }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- $ | nindent 8 }}
  {{- end }}
{{- end -}}

{{/*
A PodTemplateSpec. It takes a dict:
  root       the chart's context
  layers     `pod` values, which go over the base
  selector   labels, as YAML, that no layer can change
  container  the container's name, arguments, ports and probes
  token      whether the pod may call the cluster's API
*/}}
{{- define "stategraph.podTemplate" -}}
{{- $values := .root.Values -}}
{{- $pod := prepend .layers (include "stategraph.basePod" .root | fromYaml) | include "stategraph.layer" | fromYaml -}}
metadata:
  labels: {{- mergeOverwrite (dict) ($pod.labels | default dict) (fromYaml .selector) | toYaml | nindent 4 }}
  {{- with $pod.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  automountServiceAccountToken: {{ .token }}
  {{- /* A Service named stategraph-* would otherwise become STATEGRAPH_* variables, which are flags. */}}
  enableServiceLinks: false
  securityContext: {{- toYaml $values.podSecurityContext | nindent 4 }}
  {{- with $values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- pick $pod "serviceAccountName" "terminationGracePeriodSeconds" "priorityClassName" "runtimeClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" "initContainers" "volumes" | toYaml | nindent 2 }}
  containers:
    - imagePullPolicy: {{ $values.image.pullPolicy }}
      {{- toYaml .container | nindent 6 }}
      {{- pick $pod "image" "env" "envFrom" "resources" "volumeMounts" | toYaml | nindent 6 }}
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext: {{- toYaml $values.securityContext | nindent 8 }}
{{- end -}}

{{/* (list NAME REFERENCE): an entry of env that reads a Secret, or nothing if the reference has no name. */}}
{{- define "stategraph.secretVariable" -}}
{{- if (last .).name -}}
- {name: {{ first . }}, valueFrom: {secretKeyRef: {{ last . | toJson }}}}
{{- end -}}
{{- end -}}
