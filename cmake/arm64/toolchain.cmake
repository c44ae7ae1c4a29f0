# Builds for Linux arm64 in one way, on arm64 and on x86-64, with what `./run` links in .arm64/.
cmake_path(SET arm64 NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../.arm64)
set(triple aarch64-conda-linux-gnu)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_SYSROOT ${arm64}/tools/${triple}/sysroot)
set(CMAKE_PREFIX_PATH ${arm64}/libraries ${arm64}/headers)
set(CMAKE_AR ${arm64}/tools/bin/${triple}-ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${arm64}/tools/bin/${triple}-ranlib CACHE FILEPATH "")

set(CMAKE_C_COMPILER ${arm64}/tools/bin/clang)
set(CMAKE_CXX_COMPILER ${arm64}/tools/bin/clang++)
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_TARGET ${triple})
  # Clang's own settings name the libraries of the tools. `char` is signed, as on x86-64.
  set(CMAKE_${language}_FLAGS_INIT
      "--no-default-config -fsigned-char -isystem ${arm64}/libraries/include")
endforeach()
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=mold -Wl,-rpath,${arm64}/libraries/lib")
