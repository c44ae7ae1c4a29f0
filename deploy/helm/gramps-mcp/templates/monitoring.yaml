{{- $name := include "gramps-mcp.name" . }}{{ $on := .Values.monitoring }}
{{- /* In the files, SCOPE stands for the labels of this release's pods. */}}
{{- $scope := printf "namespace='%s',job=~'%s-.*'" .Release.Namespace $name }}
{{- if $on.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: {{ $name }}, labels: {{ toJson $on.labels }}}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: gramps-mcp, app.kubernetes.io/instance: {{ quote .Release.Name }}}}
  endpoints: [{port: metrics}]
{{- end }}
{{- if $on.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: {{ $name }}, labels: {{ toJson $on.labels }}}
spec:
  {{- .Files.Get "files/rules.yaml" | replace "SCOPE" $scope | nindent 2 }}
{{- end }}
{{- if $on.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}-dashboard, labels: {grafana_dashboard: "1"}}
data:
  gramps-mcp.json: {{ .Files.Get "files/dashboard.json" | replace "SCOPE" $scope | quote }}
{{- end }}
