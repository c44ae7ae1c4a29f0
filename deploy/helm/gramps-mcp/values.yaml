image:
  repository: gramps-mcp # Build the Dockerfile, and push it where the cluster can pull.
  tag: "" # By default, the chart's appVersion.
  pullSecrets: []

baseUrl: "" # The public address. Sign-in and the Ingress need it.
timeoutSeconds: 50 # For a read, and for each write request to Gramps.
stopDelaySeconds: 5 # A stopping pod serves on until its Service has dropped it.
toolsets: [read, write, research, library, notebook, dna] # There is also records.
living: show # hide: living people are stubs, for every caller.
settings: {} # Further variables of docs/settings.md, for every part. No secrets.

trees:
  existingSecret: gramps-mcp-trees # Holds trees.json and its password and CA files. Edits need no roll.
  backendUrl: "" # The Gramps Web of the trees that name no `url`, as the pods reach it.
  webUrl: "" # Its public address, for links to records.

auth:
  mode: keys # sign-in (which includes keys), keys, or "off".
  adminEmails: []
  issuer: https://accounts.google.com
  clientId: ""
  existingSecret: "" # Holds client-secret.
  trustUnverifiedEmails: false # For authentik and Entra. docs/sign-in.md says what it risks.

# Holds secret and, for the bundled Redis, redis-password. If empty, they are generated and kept over
# upgrades. That takes a look at the cluster, so set it with `helm template` and GitOps tools.
existingSecret: ""

gateway: # Holds no state and no secret.
  replicas: 2 # Without autoscaling.
  autoscaling: {enabled: true, minReplicas: 2, maxReplicas: 8, cpuPercent: 70, scaleDownSeconds: 300}
  maxUnavailable: 1 # The disruption budget.
  terminationGracePeriodSeconds: 70
  resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 256Mi}}
  nodeSelector: {}
  tolerations: []
treeService: # Read path. A pod that leaves takes its replicas along, so it shrinks slowly.
  replicaMemoryMb: 1024 # The process needs 200 MB on top, and more at times for PDFs and the model.
  replicaFiles: false # Keep each loaded tree in /data too, 1.2 kB a person, within scratchSize.
  scratchSize: 5Gi # For each of two emptyDirs: extracted text (up to 4 GB) and the model; search indexes.
  model: # For similarity in records. Each pod downloads its 90 MB on first use, unless it has a claim.
    hub: "" # A mirror of https://huggingface.co.
    existingClaim: "" # Holds the model's folder at its top. All pods mount it, read-only.
  replicas: 2 # Without autoscaling.
  autoscaling: {enabled: true, minReplicas: 2, maxReplicas: 12, cpuPercent: 70, scaleDownSeconds: 900}
  maxUnavailable: 1 # The disruption budget.
  terminationGracePeriodSeconds: 30
  resources: {requests: {cpu: 100m, memory: 1280Mi}, limits: {memory: 2Gi}}
  nodeSelector: {}
  tolerations: []
writeService: # Write path: few pods, with time to finish a commit or roll it back.
  replicas: 2 # Without autoscaling.
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, cpuPercent: 70, scaleDownSeconds: 1800}
  maxUnavailable: 1 # The disruption budget.
  terminationGracePeriodSeconds: 180
  resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 512Mi}}
  nodeSelector: {}
  tolerations: []
authService:
  replicas: 2 # Without autoscaling.
  autoscaling: {enabled: true, minReplicas: 2, maxReplicas: 4, cpuPercent: 70, scaleDownSeconds: 300}
  maxUnavailable: 1 # The disruption budget.
  terminationGracePeriodSeconds: 30
  resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 256Mi}}
  nodeSelector: {}
  tolerations: []

redis: # Holds journals, keys and sessions. Choose one of the two.
  bundled:
    enabled: true
    image: redis:7.4-alpine
    storage: 2Gi
    storageClass: ""
    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 1Gi}}
  external:
    url: "" # redis://[user@]host[:port][/database], or rediss:// for TLS.
    existingSecret: "" # Holds redis-password.
    caSecret: "" # Holds ca.crt, if the system does not know the certificate's authority.

mutualTls:
  enabled: false
  existingSecret: "" # Holds tls.crt, tls.key and ca.crt, for both client and server use.
  name: gramps-mcp # A DNS name in that certificate.

ingress: # For the host of baseUrl.
  enabled: false
  className: ""
  annotations: {}
  tlsSecret: ""
  trustedProxies: 1 # How many proxies add to X-Forwarded-For.

networkPolicy:
  enabled: true
  gatewayFrom: [] # Peers that may call the gateway. Empty: anybody.
  metricsFrom: [{podSelector: {}}] # Metrics name the trees. Add Prometheus' namespace.

monitoring:
  serviceMonitor: false
  rules: false
  dashboard: false
  labels: {} # What Prometheus selects by.
