file(GLOB protos CONFIGURE_DEPENDS gramps_mcp/v1/*.proto)
set(generated)
foreach(proto ${protos})
  cmake_path(GET proto STEM stem)
  set(base ${CMAKE_CURRENT_BINARY_DIR}/gramps_mcp/v1/${stem})
  list(APPEND generated ${base}.pb.cc)
  if(stem MATCHES "_service$")
    list(APPEND generated ${base}.grpc.pb.cc)
  endif()
endforeach()
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos}
  COMMENT "Generating code from the protos")

add_library(proto STATIC ${generated})
target_include_directories(proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(proto PUBLIC gRPC::grpc++ ${COMMON_LIBRARIES})
target_compile_options(proto PRIVATE ${OPTIMISE} -w)
target_precompile_headers(proto REUSE_FROM grpc_header)
# Generated files repeat the names of their static variables.
set_target_properties(proto PROPERTIES UNITY_BUILD OFF)
