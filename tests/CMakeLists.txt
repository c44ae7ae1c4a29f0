find_package(GTest CONFIG REQUIRED)
add_shared_header(test_header -O0 <gmock/gmock.h> <gtest/gtest.h>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc support/*.cc)
add_executable(gramps-mcp-tests ${sources})
target_include_directories(gramps-mcp-tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(gramps-mcp-tests PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_compile_options(gramps-mcp-tests PRIVATE -O0 -Werror)
target_link_libraries(gramps-mcp-tests PRIVATE cli GTest::gmock_main)
target_precompile_headers(gramps-mcp-tests REUSE_FROM test_header)
set_target_properties(gramps-mcp-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                  UNITY_BUILD_BATCH_SIZE 7)

# Only the preset `asan` links these; the others declare them so that they are linted.
add_custom_target(fuzzers)
foreach(name dates messages operations)
  add_executable(fuzz-${name} fuzz/${name}.cc)
  target_compile_options(fuzz-${name} PRIVATE ${OPTIMISE} -Werror)
  target_link_libraries(fuzz-${name} PRIVATE cli -fsanitize=fuzzer)
  target_precompile_headers(fuzz-${name} REUSE_FROM core_header)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                UNITY_BUILD OFF)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
