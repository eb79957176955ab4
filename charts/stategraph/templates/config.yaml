{{- include "stategraph.check" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "stategraph.fullname" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "stategraph.labels" (list . "server") | nindent 4 }}
data: {{- include "stategraph.config" . | nindent 2 }}
