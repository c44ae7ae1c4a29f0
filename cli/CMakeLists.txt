add_part(cli cli GRPC USES port gateway auth_service tree_service write_service)

add_executable(gramps-mcp main.cc)
target_link_libraries(gramps-mcp PRIVATE cli CLI11::CLI11)
# The linker keeps the first copy of each template, so unoptimised ones here would slow everything.
target_compile_options(gramps-mcp PRIVATE ${OPTIMISE} -Werror)
set_target_properties(gramps-mcp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                            UNITY_BUILD OFF)
