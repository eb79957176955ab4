{{- with .Values.database.trial -}}
{{- if .enabled -}}
{{- $name := print (include "stategraph.fullname" $) "-postgres" -}}
{{- $labels := include "stategraph.labels" (list $ "postgres") -}}
{{- $selector := include "stategraph.selector" (list $ "postgres") -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: postgres, port: 5432, targetPort: postgres}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  serviceName: {{ quote $name }}
  replicas: 1
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext: {{- toYaml .podSecurityContext | nindent 8 }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: postgres
          image: {{ quote .image }}
          {{- /* The floor keeps a change among few replicas from restarting the database. */}}
          args: [postgres, -c, max_connections={{ add $.Values.server.replicas 2 | mul 60 | max 360 }}]
          env:
            - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
            - {name: POSTGRES_DB, value: stategraph}
            - {name: POSTGRES_USER, value: stategraph}
            {{ include "stategraph.secretVariable" (list "POSTGRES_PASSWORD" .password) }}
          ports:
            - {name: postgres, containerPort: 5432}
          {{- /* Over TCP, since the image first starts a server that has only a socket. */}}
          readinessProbe:
            exec: {command: [pg_isready, --host=127.0.0.1, --username=stategraph]}
            periodSeconds: 5
            timeoutSeconds: 3
          resources: {{- toYaml .resources | nindent 12 }}
          securityContext: {{- toYaml $.Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: socket, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .storage }}}
{{- end }}
{{- end }}
