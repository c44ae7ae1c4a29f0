add_shared_header(test_header -O0 <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(test_header PRIVATE GTest::gmock)

# The linker keeps the first copy of a template's code. With the tests' objects last, the parts run
# their own optimised copies.
string(REPLACE "<OBJECTS> -o <TARGET> <LINK_LIBRARIES>" "<LINK_LIBRARIES> <OBJECTS> -o <TARGET>"
       CMAKE_CXX_LINK_EXECUTABLE "${CMAKE_CXX_LINK_EXECUTABLE}")

function(configure_tests name)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_compile_options(${name} PRIVATE -O0 -Werror)
  target_precompile_headers(${name} REUSE_FROM test_header)
endfunction()

# add_tests(NAME FOLDER LIBRARIES...) makes the program build/tests/NAME of every source in FOLDER.
function(add_tests name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${name} ${sources})
  configure_tests(${name})
  target_link_libraries(${name} PRIVATE ${ARGN} test_support GTest::gmock_main)
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(test_support OBJECT ${support})
configure_tests(test_support)
target_link_libraries(test_support PUBLIC gramps GTest::gmock)

add_tests(unit-common unit/common rpc gramps uploads)
add_tests(unit-gateway unit/gateway gateway)
add_tests(unit-auth-service unit/auth-service auth_service)
add_tests(unit-tree-service unit/tree-service tree_service)
add_tests(unit-write-service unit/write-service write_service)
add_tests(unit-cli unit/cli cli)
add_custom_target(unit-tests DEPENDS unit-common unit-gateway unit-auth-service unit-tree-service
                                     unit-write-service unit-cli)

add_tests(integration-tests integration cli)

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
