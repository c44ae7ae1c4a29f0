add_part(auth_service auth-service GRPC USES rpc gramps notebook jwt-cpp::jwt-cpp)
