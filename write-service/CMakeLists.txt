add_part(write_service write-service GRPC USES rpc gramps uploads)
embed_app(write_service confirm/card card)
embed_app(write_service upload/drop drop)
