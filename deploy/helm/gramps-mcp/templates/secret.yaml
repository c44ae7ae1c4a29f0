{{- if not .Values.existingSecret }}
{{- $old := (lookup "v1" "Secret" .Release.Namespace (include "gramps-mcp.secret" .)).data | default dict }}
apiVersion: v1
kind: Secret
{{ include "gramps-mcp.metadata" (list . "generated") }}
  annotations: {helm.sh/resource-policy: keep} # Like Redis' volume, which is of no use without it.
data:
  {{- range list "secret" "redis-password" }}
  {{ . }}: {{ get $old . | default (randAlphaNum 48 | b64enc) }}
  {{- end }}
{{- end }}
