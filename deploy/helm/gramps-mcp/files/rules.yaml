groups:
  - name: gramps-mcp
    rules:
      - alert: GrampsMcpStuckChangeSet
        expr: max (gramps_mcp_unsettled_journals{SCOPE}) > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "A change set blocks its tree. See `gramps-mcp journal list`."}
      - alert: GrampsMcpTreesFileBroken
        expr: min (gramps_mcp_trees_file_ok{SCOPE}) == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The trees file has a mistake. The log names the entry."}
      - alert: GrampsMcpBackendFailing
        expr: sum by (tree) (rate(gramps_mcp_backend_requests_total{SCOPE,outcome=~'5xx|failed'}[5m])) / sum by (tree) (rate(gramps_mcp_backend_requests_total{SCOPE}[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Most requests to the Gramps of {{ $labels.tree }} fail."}
      - alert: GrampsMcpGatewayFailing
        expr: sum by (route) (rate(gramps_mcp_http_requests_total{SCOPE,status=~'5..'}[5m])) / sum by (route) (rate(gramps_mcp_http_requests_total{SCOPE}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations: {summary: "Over 5% of requests fail."}
      - alert: GrampsMcpSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(gramps_mcp_call_seconds_bucket{SCOPE}[5m]))) > 5
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Over 1% of calls take 5 seconds."}
