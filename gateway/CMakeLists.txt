add_part(gateway gateway GRPC USES rpc httplib)
