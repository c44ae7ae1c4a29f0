add_part(auth_service auth-service GRPC USES rpc gramps jwt_cpp)
