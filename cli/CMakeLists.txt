add_part(cli cli GRPC USES port gateway auth_service tree_service write_service)

add_executable(gramps-mcp main.cc)
target_link_libraries(gramps-mcp PRIVATE cli cli11)
# The linker keeps the first copy of each template, so unoptimised ones here would slow everything.
target_compile_options(gramps-mcp PRIVATE ${OPTIMISE} -Werror)
set_target_properties(gramps-mcp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                            UNITY_BUILD OFF)

# What scripts/package needs to know of this build.
find_program(STRIP ${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu-strip strip NO_CMAKE_PATH REQUIRED)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/package-inputs.json CONTENT [[{
  "version": "@PROJECT_VERSION@",
  "processor": "@CMAKE_SYSTEM_PROCESSOR@",
  "strip": "@STRIP@",
  "libraries": "@ICU_INCLUDE_DIR@/..",
  "headers": "@cli11_HEADERS@/..",
  "onnxruntime": "@ONNXRUNTIME_FILE@",
  "fetched": "@FETCHED@"
}
]] @ONLY)
