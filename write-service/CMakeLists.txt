add_part(write_service write-service GRPC USES rpc gramps)
embed_app(write_service confirm/card card)
