# How the project's own libraries ("parts") are declared.

set(CORE_HEADERS
    <algorithm> <functional> <map> <memory> <mutex> <optional> <set> <string> <thread> <vector>
    <absl/status/statusor.h> <absl/strings/str_cat.h>
    <absl/strings/str_format.h> <absl/strings/str_join.h> <absl/strings/str_split.h>
    <absl/time/time.h> <nlohmann/json.hpp> <google/protobuf/message.h> <google/protobuf/map_field.h>)
set(COMMON_LIBRARIES
    absl::check absl::cleanup absl::statusor absl::str_format absl::strings absl::time
    nlohmann_json::nlohmann_json protobuf::libprotobuf)

# A precompiled header that several targets share, with the options that they must all use.
function(add_shared_header name options)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  target_precompile_headers(${name} PRIVATE ${CORE_HEADERS} ${ARGN})
  target_compile_options(${name} PRIVATE ${options})
  target_link_libraries(${name} PRIVATE ${COMMON_LIBRARIES})
endfunction()
add_shared_header(core_header ${OPTIMISE})
add_shared_header(grpc_header ${OPTIMISE} <grpcpp/grpcpp.h>)

# add_part(NAME FOLDER [GRPC] [FLAT] USES ...) builds every source in FOLDER, with FLAT not those in
# its subfolders.
#
# The repository's root is on no include path. A part exports a directory that holds one link, to
# its own folder, so code can include only the parts that it names in USES.
function(add_part name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "GRPC;FLAT" "" USES)
  if(arg_FLAT)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  endif()
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)

  set(exported ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${exported}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${exported}/${folder} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${exported})

  target_link_libraries(${name} PUBLIC ${COMMON_LIBRARIES} ${arg_USES})
  target_compile_options(${name} PRIVATE ${OPTIMISE} -Werror)
  if(arg_GRPC)
    target_precompile_headers(${name} REUSE_FROM grpc_header)
  else()
    target_precompile_headers(${name} REUSE_FROM core_header)
  endif()
endfunction()

# Reads a file of this directory into `variable`, and configures again whenever it changes.
function(read_source file variable)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)  # Ninja refuses a file that is named in two ways.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# Makes `text` available to a part as a string literal: `#include "<name>.inc"`.
function(embed_text part name text)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc
       CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  target_include_directories(${part} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# Makes the MCP App in `folder` one page, which a part gets by `#include "<name>.html.inc"`.
#
# <name>.html marks the places for styles and scripts. Those of common/apps come first. All scripts
# share a scope, and main.js, the last, starts them. Further arguments name libraries in
# third_party/, which come before them, each with its licence.
function(embed_app part folder name)
  set(here ${CMAKE_CURRENT_SOURCE_DIR})
  set(shared ${PROJECT_SOURCE_DIR}/common/apps)
  foreach(kind css js)
    file(GLOB common_files CONFIGURE_DEPENDS RELATIVE ${here} ${shared}/*.${kind})
    file(GLOB own_files CONFIGURE_DEPENDS RELATIVE ${here} ${folder}/*.${kind})
    list(REMOVE_ITEM own_files ${folder}/main.js)
    set(${kind} "")
    foreach(file ${common_files} ${own_files})
      read_source(${file} text)
      string(APPEND ${kind} "${text}")
    endforeach()
  endforeach()
  set(scripts "")
  foreach(library ${ARGN})
    read_source(${PROJECT_SOURCE_DIR}/third_party/${library}/LICENSE licence)
    read_source(${PROJECT_SOURCE_DIR}/third_party/${library}/${library}.min.js text)
    string(APPEND scripts "<script>\n/*\n${licence}*/\n${text}</script>\n")
  endforeach()
  read_source(${folder}/main.js main)
  string(APPEND scripts "<script type=\"module\">\n${js}${main}</script>")
  read_source(${folder}/${name}.html page)
  string(REPLACE "<!-- styles -->" "<style>\n${css}</style>" page "${page}")
  string(REPLACE "<!-- scripts -->" "${scripts}" page "${page}")
  embed_text(${part} ${name}.html "${page}")
endfunction()
