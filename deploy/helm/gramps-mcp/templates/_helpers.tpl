{{- define "gramps-mcp.name" -}}
{{ ternary .Release.Name (print .Release.Name "-gramps-mcp") (contains "gramps-mcp" .Release.Name) | trunc 38 | trimSuffix "-" }}
{{- end }}

{{/* Each part's command, and its block in the values. */}}
{{- define "gramps-mcp.parts" -}}
{gateway: gateway, tree-service: treeService, write-service: writeService, auth-service: authService}
{{- end }}

{{/* This and the next take (list ROOT COMPONENT). */}}
{{- define "gramps-mcp.selector" -}}
{app.kubernetes.io/name: gramps-mcp, app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}, app.kubernetes.io/component: {{ last . }}}
{{- end }}

{{- define "gramps-mcp.metadata" -}}
metadata:
  name: {{ include "gramps-mcp.name" (first .) }}-{{ last . }}
  labels: {{ include "gramps-mcp.selector" . }}
{{- end }}

{{- define "gramps-mcp.secret" -}}
{{ .Values.existingSecret | default (print (include "gramps-mcp.name" .) "-generated") }}
{{- end }}

{{- define "gramps-mcp.podSecurity" -}}
automountServiceAccountToken: false
enableServiceLinks: false # They would define stray GRAMPS_MCP_* variables.
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
securityContext: {runAsNonRoot: true, runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
{{- end }}

{{- define "gramps-mcp.containerSecurity" -}}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end }}

{{/* The gRPC target of (list ROOT SERVICE). */}}
{{- define "gramps-mcp.target" -}}
dns:///{{ include "gramps-mcp.name" (first .) }}-{{ last . }}-service.{{ (first .).Release.Namespace }}.svc:9000
{{- end }}

{{/* The variables of (list ROOT PART). A map stands for a key of a Secret. */}}
{{- define "gramps-mcp.env" -}}
{{- $root := first . }}{{ $part := last . }}{{ $v := $root.Values }}
{{- $name := include "gramps-mcp.name" $root }}{{ $secret := include "gramps-mcp.secret" $root -}}
GRAMPS_MCP_AUTH: {{ replace "sign-in" "auto" $v.auth.mode | quote }}
GRAMPS_MCP_HEALTH_LISTEN: 0.0.0.0:9001
GRAMPS_MCP_METRICS_LISTEN: 0.0.0.0:9090
GRAMPS_MCP_LOG_FORMAT: json
GRAMPS_MCP_STOP_DELAY: {{ $v.stopDelaySeconds }}
GRAMPS_MCP_TIMEOUT: {{ $v.timeoutSeconds }}
MCP_BASE_URL: {{ quote $v.baseUrl }}
{{- if $v.mutualTls.enabled }}
GRAMPS_MCP_RPC_TLS_CERT: /etc/gramps-mcp/tls/tls.crt
GRAMPS_MCP_RPC_TLS_KEY: /etc/gramps-mcp/tls/tls.key
GRAMPS_MCP_RPC_TLS_CA: /etc/gramps-mcp/tls/ca.crt
GRAMPS_MCP_RPC_TLS_NAME: {{ quote $v.mutualTls.name }}
{{- end }}
{{- if and (eq $v.auth.mode "sign-in") (has $part (list "gateway" "auth-service")) }}
GOOGLE_CLIENT_ID: {{ quote $v.auth.clientId }}
GRAMPS_MCP_OIDC_ISSUER: {{ quote $v.auth.issuer }}
{{- if eq $part "auth-service" }}
GOOGLE_CLIENT_SECRET: {name: {{ quote $v.auth.existingSecret }}, key: client-secret}
{{- if $v.auth.trustUnverifiedEmails }}
GRAMPS_MCP_TRUST_UNVERIFIED_EMAILS: "on"
{{- end }}
{{- end }}
{{- end }}
{{- if eq $part "gateway" }}
MCP_HOST: 0.0.0.0
MCP_PORT: 8000
MCP_ALLOWED_HOSTS: {{ $name }}-gateway,{{ $name }}-gateway.{{ $root.Release.Namespace }}.svc
GRAMPS_MCP_TRUSTED_PROXIES: {{ ternary $v.ingress.trustedProxies 0 $v.ingress.enabled }}
{{- range list "tree" "write" "auth" }}
GRAMPS_MCP_RPC_{{ upper . }}: {{ include "gramps-mcp.target" (list $root .) }}
{{- end }}
{{- else }}
GRAMPS_MCP_RPC_LISTEN: 0.0.0.0:9000
GRAMPS_MCP_SECRET: {name: {{ quote $secret }}, key: secret}
GRAMPS_MCP_LIVING: {{ $v.living }}
GRAMPS_MCP_TOOLSETS: {{ join "," $v.toolsets }}
GRAMPS_MCP_ADMIN_EMAILS: {{ join "," $v.auth.adminEmails | quote }}
{{- if not (and (eq $part "auth-service") (eq $v.auth.mode "off")) }}
GRAMPS_MCP_TREES_FILE: /etc/gramps-mcp/trees/trees.json
{{- with $v.trees.backendUrl }}
GRAMPS_BACKEND_URL: {{ quote . }}
{{- end }}
MCP_CLIENT_STORAGE_URL: {{ $v.redis.external.url | default (printf "redis://%s-redis:6379" $name) | quote }}
{{- with ternary $secret $v.redis.external.existingSecret $v.redis.bundled.enabled }}
GRAMPS_MCP_STORAGE_PASSWORD: {name: {{ quote . }}, key: redis-password}
{{- end }}
{{- if $v.redis.external.caSecret }}
GRAMPS_MCP_STORAGE_CA_FILE: /etc/gramps-mcp/redis/ca.crt
{{- end }}
{{- end }}
{{- end }}
{{- if eq $part "tree-service" }}
GRAMPS_MCP_REPLICA_MEMORY_MB: {{ $v.treeService.replicaMemoryMb }}
GRAMPS_MCP_REPLICA_PRELOAD: "off"
GRAMPS_MCP_REPLICA_FILES: {{ ternary "on" "off" (default false $v.treeService.replicaFiles) | quote }}
GRAMPS_MCP_WEB_URL: {{ quote $v.trees.webUrl }}
GRAMPS_MCP_DATA_DIR: /data
TMPDIR: /tmp
{{- with $v.treeService.model.hub }}
HF_ENDPOINT: {{ quote . }}
{{- end }}
{{- if $v.treeService.model.existingClaim }}
GRAMPS_MCP_MODEL_DIR: /model
{{- end }}
{{- else if eq $part "write-service" }}
GRAMPS_MCP_RPC_TREE: {{ include "gramps-mcp.target" (list $root "tree") }}
{{- end }}
{{- end }}

{{/* The volumes of (list ROOT PART ENV) by name, each with its `source` and its `mount`. */}}
{{- define "gramps-mcp.volumes" -}}
{{- $v := (first .).Values }}{{ $part := index . 1 }}{{ $env := last . }}
{{- if $env.GRAMPS_MCP_TREES_FILE }}
trees:
  source: {secret: {secretName: {{ quote $v.trees.existingSecret }}}}
  mount: {mountPath: /etc/gramps-mcp/trees, readOnly: true}
{{- end }}
{{- if and $v.redis.external.caSecret $env.MCP_CLIENT_STORAGE_URL }}
redis-ca:
  source: {secret: {secretName: {{ quote $v.redis.external.caSecret }}, items: [{key: ca.crt, path: ca.crt}]}}
  mount: {mountPath: /etc/gramps-mcp/redis, readOnly: true}
{{- end }}
{{- if $v.mutualTls.enabled }}
tls:
  source: {secret: {secretName: {{ quote $v.mutualTls.existingSecret }}}}
  mount: {mountPath: /etc/gramps-mcp/tls, readOnly: true}
{{- end }}
{{- if eq $part "tree-service" }}
{{- range list "data" "tmp" }}
{{ . }}:
  source: {emptyDir: {sizeLimit: {{ $v.treeService.scratchSize }}}}
  mount: {mountPath: /{{ . }}}
{{- end }}
{{- with $v.treeService.model.existingClaim }}
model:
  source: {persistentVolumeClaim: {claimName: {{ quote . }}, readOnly: true}}
  mount: {mountPath: /model, readOnly: true}
{{- end }}
{{- end }}
{{- end }}
