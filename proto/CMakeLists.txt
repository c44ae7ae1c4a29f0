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
# Programs of this machine, also when the libraries are another's.
find_program(PROTOC protoc NO_CMAKE_PATH REQUIRED)
find_program(GRPC_PLUGIN grpc_cpp_plugin NO_CMAKE_PATH REQUIRED)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${PROTOC} -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=${GRPC_PLUGIN} ${protos}
  DEPENDS ${protos}
  COMMENT "Generating code from the protos")

add_library(proto STATIC ${generated})
target_include_directories(proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(proto PUBLIC gRPC::grpc++ ${COMMON_LIBRARIES})
target_compile_options(proto PRIVATE ${OPTIMISE} -w)
target_precompile_headers(proto REUSE_FROM grpc_header)
# Generated files repeat the names of their static variables.
set_target_properties(proto PROPERTIES UNITY_BUILD OFF)
