{{- if .Values.metrics.enabled -}}
{{- $name := print (include "stategraph.fullname" .) "-metrics" -}}
{{- $labels := include "stategraph.labels" (list . "metrics") -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ quote $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  clusterIP: None
  {{- /* A server that has lost its database is not ready, and is then most worth watching. */}}
  publishNotReadyAddresses: true
  selector: {{- include "stategraph.selector" (list . "server") | nindent 4 }}
  ports:
    - {name: metrics, port: {{ int .Values.metrics.port }}, targetPort: metrics}
{{- with .Values.metrics.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- mergeOverwrite (fromYaml $labels) .labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "stategraph.selector" (list $ "metrics") | nindent 6 }}
  endpoints:
    - {port: metrics, path: /metrics, interval: {{ quote .interval }}}
{{- end }}
{{- end }}
{{- end }}
