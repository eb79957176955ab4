{{/* 42 characters leave room for "-postgres" in the 52 that a StatefulSet's name may have. */}}
{{- define "stategraph.fullname" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-stategraph") (contains "stategraph" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 42 | trimSuffix "-" -}}
{{- end -}}

{{/* (list $ COMPONENT) */}}
{{- define "stategraph.selector" -}}
app.kubernetes.io/name: stategraph
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* (list $ POOL) */}}
{{- define "stategraph.poolSelector" -}}
{{ include "stategraph.selector" (list (first .) "worker") }}
stategraph/pool: {{ last . | quote }}
{{- end -}}

{{/* (list $ COMPONENT) */}}
{{- define "stategraph.labels" -}}
{{- $ := first . -}}
{{ include "stategraph.selector" . }}
app.kubernetes.io/version: {{ $.Chart.AppVersion | replace "+" "_" | trunc 63 | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
{{- end -}}

{{- define "stategraph.image" -}}
{{- with .Values.image -}}
{{- if .digest -}}
{{ .repository }}@{{ .digest }}
{{- else -}}
{{ .repository }}:{{ .tag | default $.Chart.AppVersion | replace "+" "_" }}
{{- end -}}
{{- end -}}
{{- end -}}

{{- define "stategraph.publicURL" -}}
{{- .Values.publicURL | default (print "https://" .Values.ingress.host) | trimSuffix "/" -}}
{{- end -}}

{{- define "stategraph.workerNamespace" -}}
{{- .Values.workers.namespace | default .Release.Namespace -}}
{{- end -}}

{{- define "stategraph.serverURL" -}}
{{- .Values.workers.serverURL | default (printf "http://%s.%s.svc:%d" (include "stategraph.fullname" .) .Release.Namespace (int .Values.service.port)) -}}
{{- end -}}

{{- define "stategraph.serverAccount" -}}
{{- .Values.server.pod.serviceAccountName | default (include "stategraph.fullname" .) -}}
{{- end -}}

{{/* (list $ POOL): the name of a pool's objects. */}}
{{- define "stategraph.poolName" -}}
{{ include "stategraph.fullname" (first .) }}-worker-{{ last . }}
{{- end -}}
