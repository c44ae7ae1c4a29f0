version: v2
lint:
  use: [STANDARD, COMMENTS]
  # tree-service and write-service answer the same catalog calls with the same messages.
  except: [RPC_REQUEST_RESPONSE_UNIQUE]
