{{- if and .Values.rbac.create (include "stategraph.hasJobs" .) -}}
{{- $name := print (include "stategraph.fullname" .) "-jobs" -}}
{{- $namespace := include "stategraph.workerNamespace" . -}}
{{- $labels := include "stategraph.labels" (list . "server") -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, list, patch, delete]
  # To say why a pod did not start, or how it ended.
  - apiGroups: [""]
    resources: [pods, events]
    verbs: [list]
  # A run's token. Its Job owns it, so Kubernetes deletes it.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "stategraph.serverAccount" . | quote }}
    namespace: {{ quote .Release.Namespace }}
{{- end }}
