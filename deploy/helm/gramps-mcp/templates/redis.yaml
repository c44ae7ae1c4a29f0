{{- if .Values.redis.bundled.enabled }}
{{- $own := .Values.redis.bundled }}
{{- $metadata := include "gramps-mcp.metadata" (list . "redis") }}
{{- $selector := include "gramps-mcp.selector" (list . "redis") }}
apiVersion: apps/v1
kind: StatefulSet
{{ $metadata }}
spec:
  serviceName: {{ include "gramps-mcp.name" . }}-redis
  selector: {matchLabels: {{ $selector }}}
  template:
    metadata: {labels: {{ $selector }}}
    spec:
      {{- include "gramps-mcp.podSecurity" . | nindent 6 }}
      containers:
        - name: redis
          image: {{ $own.image }}
          command: [redis-server]
          args: [--port, "6379", --dir, /data, --appendonly, "yes", --appendfsync, always,
            --maxmemory-policy, noeviction, --requirepass, $(REDISCLI_AUTH)]
          env:
            - {name: REDISCLI_AUTH, valueFrom: {secretKeyRef: {name: {{ include "gramps-mcp.secret" . }}, key: redis-password}}}
          {{- include "gramps-mcp.containerSecurity" . | nindent 10 }}
          resources: {{ toJson $own.resources }}
          readinessProbe: {exec: {command: [redis-cli, -e, ping]}, periodSeconds: 3}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: {{ $own.storage }}}}
        {{- with $own.storageClass }}
        storageClassName: {{ . }}
        {{- end }}
---
apiVersion: v1
kind: Service
{{ $metadata }}
spec:
  selector: {{ $selector }}
  ports: [{name: redis, port: 6379}]
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ $metadata }}
spec:
  podSelector: {matchLabels: {{ $selector }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 6379}]
      from:
        {{- range list "tree-service" "write-service" "auth-service" }}
        - podSelector: {matchLabels: {{ include "gramps-mcp.selector" (list $ .) }}}
        {{- end }}
{{- end }}
{{- end }}
