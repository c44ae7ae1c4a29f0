add_part(write_service write-service GRPC USES rpc gramps)
