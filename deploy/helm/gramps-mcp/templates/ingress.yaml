{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.baseUrl).hostname }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "gramps-mcp.metadata" (list . "gateway") }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls: [{hosts: [{{ $host }}], secretName: {{ . }}}]
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: {{ include "gramps-mcp.name" . }}-gateway, port: {name: main}}}}
{{- end }}
