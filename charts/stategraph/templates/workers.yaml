{{- include "stategraph.check" . -}}
{{- $namespace := include "stategraph.workerNamespace" . -}}
{{- $labels := include "stategraph.labels" (list . "worker") -}}
{{- if .Values.workers.createNamespace }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    {{- /* It may hold running applies, and Secrets that the chart did not make. */}}
    helm.sh/resource-policy: keep
{{- end }}

{{- range $poolName, $pool := include "stategraph.pools" . | fromYaml }}
{{- $name := include "stategraph.poolName" (list $ $poolName) }}
{{- $selector := include "stategraph.poolSelector" (list $ $poolName) }}
{{- if and (ne $pool.mode "external") (not $pool.pod.serviceAccountName) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
  {{- with $pool.serviceAccountAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}

{{- if eq $pool.mode "warm" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ int $pool.replicas }}
  {{- /* A worker has no probe, so one that exits at its start must not count as available. */}}
  minReadySeconds: 5
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template: {{- include "stategraph.workerPod" (list $ $poolName) | nindent 4 }}
{{- if $.Values.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
