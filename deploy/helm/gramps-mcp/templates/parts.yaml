{{- range $part, $key := include "gramps-mcp.parts" . | fromYaml }}
{{- $own := get $.Values $key }}
{{- $gateway := eq $part "gateway" }}
{{- $metadata := include "gramps-mcp.metadata" (list $ $part) }}
{{- $selector := include "gramps-mcp.selector" (list $ $part) }}
{{- $env := include "gramps-mcp.env" (list $ $part) | fromYaml }}
{{- range $name, $value := $.Values.settings }}
{{- if hasKey $env $name }}{{ fail (print "settings." $name " is set by the chart. Use its own value.") }}{{ end }}
{{- $_ := set $env $name $value }}
{{- end }}
{{- $volumes := include "gramps-mcp.volumes" (list $ $part $env) | fromYaml }}
{{- $port := ternary 8000 9000 $gateway }}
---
apiVersion: apps/v1
kind: Deployment
{{ $metadata }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}
  selector: {matchLabels: {{ $selector }}}
  template:
    metadata: {labels: {{ $selector }}}
    spec:
      {{- include "gramps-mcp.podSecurity" $ | nindent 6 }}
      terminationGracePeriodSeconds: {{ $own.terminationGracePeriodSeconds }}
      nodeSelector: {{ toJson $own.nodeSelector }}
      tolerations: {{ toJson $own.tolerations }}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {{ $selector }}}}
      containers:
        - name: {{ $part }}
          image: {{ $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}
          args: [{{ $part }}]
          {{- include "gramps-mcp.containerSecurity" $ | nindent 10 }}
          resources: {{ toJson $own.resources }}
          ports: [{name: main, containerPort: {{ $port }}}, {name: metrics, containerPort: 9090}]
          readinessProbe: {grpc: {port: 9001}, periodSeconds: 2, timeoutSeconds: 2}
          # Health says "not serving" during a stop, which is no reason to kill a commit.
          livenessProbe: {tcpSocket: {port: 9001}, periodSeconds: 10}
          startupProbe: {tcpSocket: {port: 9001}, periodSeconds: 2, failureThreshold: 150}
          env:
            {{- range $name, $value := $env }}
            {{- if kindIs "map" $value }}
            - {name: {{ $name }}, valueFrom: {secretKeyRef: {{ toJson $value }}}}
            {{- else }}
            - {name: {{ $name }}, value: {{ quote $value }}}
            {{- end }}
            {{- end }}
      {{- with $volumes }}
          volumeMounts: # Whole directories, since the kubelet does not refresh a subPath.
            {{- range $name, $volume := . }}
            - {{ set $volume.mount "name" $name | toJson }}
            {{- end }}
      volumes:
        {{- range $name, $volume := . }}
        - {{ set $volume.source "name" $name | toJson }}
        {{- end }}
      {{- end }}
---
apiVersion: v1
kind: Service
{{ $metadata }}
spec:
  {{- if not $gateway }}
  clusterIP: None # The caller chooses the pod.
  {{- end }}
  selector: {{ $selector }}
  ports: [{name: main, port: {{ $port }}}, {name: metrics, port: 9090}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ $metadata }}
spec:
  maxUnavailable: {{ $own.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchLabels: {{ $selector }}}
{{- if $own.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ $metadata }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "gramps-mcp.name" $ }}-{{ $part }}}
  minReplicas: {{ $own.autoscaling.minReplicas }}
  maxReplicas: {{ $own.autoscaling.maxReplicas }}
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: {{ $own.autoscaling.cpuPercent }}}}}
  behavior: {scaleDown: {stabilizationWindowSeconds: {{ $own.autoscaling.scaleDownSeconds }}}}
{{- end }}
{{- if $.Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ $metadata }}
spec:
  podSelector: {matchLabels: {{ $selector }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ $port }}}]
      {{- if $gateway }}
      from: {{ toJson $.Values.networkPolicy.gatewayFrom }}
      {{- else }}
      from:
        - podSelector: {matchLabels: {{ include "gramps-mcp.selector" (list $ "gateway") }}}
        {{- if eq $part "tree-service" }}
        # It asks for look-alikes, and for what is hidden from a caller.
        - podSelector: {matchLabels: {{ include "gramps-mcp.selector" (list $ "write-service") }}}
        {{- end }}
      {{- end }}
    {{- with $.Values.networkPolicy.metricsFrom }}
    - {ports: [{port: 9090}], from: {{ toJson . }}}
    {{- end }}
{{- end }}
{{- end }}
