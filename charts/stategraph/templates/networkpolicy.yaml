{{- if .Values.networkPolicy.enabled -}}
{{- $name := include "stategraph.fullname" . -}}
{{- $workerNamespace := include "stategraph.workerNamespace" . -}}
{{- $servers := include "stategraph.selector" (list . "server") -}}
{{- $workers := include "stategraph.selector" (list . "worker") -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ quote $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "stategraph.labels" (list . "server") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- $servers | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ int .Values.server.port }}}]
      {{- with .Values.networkPolicy.serverFrom }}
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote $workerNamespace }}}
          podSelector:
            matchLabels: {{- $workers | nindent 14 }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- if and .Values.metrics.enabled .Values.networkPolicy.metricsFrom }}
    - ports: [{port: {{ int .Values.metrics.port }}}]
      from: {{- toYaml .Values.networkPolicy.metricsFrom | nindent 8 }}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-workers
  namespace: {{ quote $workerNamespace }}
  labels: {{- include "stategraph.labels" (list . "worker") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- $workers | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: {{ int .Values.server.port }}}]
      to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote .Release.Namespace }}}
          podSelector:
            matchLabels: {{- $servers | nindent 14 }}
    {{- with .Values.networkPolicy.workerEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}

{{- range $poolName, $pool := include "stategraph.pools" . | fromYaml }}
{{- with $pool.egress }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "stategraph.poolName" (list $ $poolName) | quote }}
  namespace: {{ quote $workerNamespace }}
  labels: {{- include "stategraph.labels" (list $ "worker") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "stategraph.poolSelector" (list $ $poolName) | nindent 6 }}
  policyTypes: [Egress]
  egress: {{- toYaml . | nindent 4 }}
{{- end }}
{{- end }}

{{- if .Values.database.trial.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-postgres
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "stategraph.labels" (list . "postgres") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "stategraph.selector" (list . "postgres") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 5432}]
      from:
        - podSelector:
            matchLabels: {{- $servers | nindent 14 }}
{{- end }}
{{- end }}
