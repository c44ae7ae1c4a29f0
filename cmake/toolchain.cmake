# Compiler and linker settings. Unity builds, shared precompiled headers, ccache and mold keep a
# cold build to a few minutes on two cores.
set(GRAMPS_MCP_SANITIZE "" CACHE STRING "What to pass to -fsanitize")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD ON)  # So names in anonymous namespaces must differ within a library.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
set(CMAKE_CXX_COMPILER_LAUNCHER
    ccache sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime)

# The packaged Abseil links only with NDEBUG, so `assert` is always off: use CHECK.
add_compile_definitions(NDEBUG JSON_USE_IMPLICIT_CONVERSIONS=0)
add_compile_options(-g1 "SHELL:-Xclang -fno-pch-timestamp" -fstack-protector-strong
                    -Wall -Wextra -Wthread-safety -Wno-missing-designated-field-initializers
                    -Wno-missing-field-initializers)
add_link_options(-fuse-ld=mold LINKER:--as-needed)

if(GRAMPS_MCP_SANITIZE)
  set(OPTIMISE -O1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_compile_options(-fsanitize=${GRAMPS_MCP_SANITIZE} -fno-sanitize-recover=all
                      "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/prebuilt_abseil.h")
  add_link_options(-fsanitize=${GRAMPS_MCP_SANITIZE})
else()
  set(OPTIMISE -O2 CACHE STRING "-O0 builds faster while developing")
endif()
