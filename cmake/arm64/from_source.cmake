# The libraries that libraries.yml lacks: four small ones from the sources that Debian 13 keeps, and
# ONNX Runtime from its makers' wheel.
include(FetchContent)
enable_language(C)

# fetch(NAME VERSION LICENCE SHA256 URL...) unpacks an archive at ${NAME}_SOURCE_DIR, and credits
# it in the package.
macro(fetch name version licence sha256)
  FetchContent_Declare(${name} URL ${ARGN} URL_HASH SHA256=${sha256} DOWNLOAD_NAME ${name}.tar
                       SOURCE_SUBDIR no-such-folder)  # Its own build is not added.
  FetchContent_MakeAvailable(${name})
  list(APPEND FETCHED "${name}|${version}|${licence}|${${name}_SOURCE_DIR}")
endmacro()

macro(fetch_from_debian name version licence sha256)
  string(SUBSTRING ${name} 0 1 initial)
  set(path debian/pool/main/${initial}/${name}/${name}_${version}.orig.tar.gz)
  fetch(${name} ${version} ${licence} ${sha256}
        https://deb.debian.org/${path} https://archive.debian.org/${path})
endmacro()

block(SCOPE_FOR VARIABLES PROPAGATE FETCHED ONNXRUNTIME_FILE)
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -O2 -w")
  set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -O2 -w")
  set(BUILD_SHARED_LIBS OFF)

  fetch_from_debian(googletest 1.16.0 BSD-3-Clause
                    2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01)
  add_subdirectory(${googletest_SOURCE_DIR} ${googletest_BINARY_DIR} EXCLUDE_FROM_ALL SYSTEM)
  set(FETCHED "")  # It is in no package.

  fetch_from_debian(hiredis 1.2.0 BSD-3-Clause
                    82ad632d31ee05da13b537c124f819eb88e18851d9cb0c30ae0552084811588c)
  set(DISABLE_TESTS ON)
  add_subdirectory(${hiredis_SOURCE_DIR} ${hiredis_BINARY_DIR} EXCLUDE_FROM_ALL SYSTEM)
  file(GLOB headers ${hiredis_SOURCE_DIR}/*.h)
  file(COPY ${headers} DESTINATION ${hiredis_BINARY_DIR}/include/hiredis)
  target_include_directories(hiredis INTERFACE $<BUILD_INTERFACE:${hiredis_BINARY_DIR}/include>)

  fetch_from_debian(sqlitecpp 3.3.2 MIT
                    5aa8eda130d0689bd5ed9b2074714c2dbc610f710483c61ba6cf944cebfe03af)
  file(GLOB sources ${sqlitecpp_SOURCE_DIR}/src/*.cpp)
  add_library(sqlitecpp STATIC ${sources})
  target_include_directories(sqlitecpp SYSTEM PUBLIC ${sqlitecpp_SOURCE_DIR}/include
                             ${SQLite3_INCLUDE_DIRS})
  target_compile_options(sqlitecpp PRIVATE -O2 -w)

  fetch_from_debian(cmark-gfm 0.29.0.gfm.13 BSD-2-Clause
                    5abc61798ebd9de5660bc076443c07abad2b8d15dbc11094a3a79644b8ad243a)
  set(CMARK_TESTS OFF)
  set(CMARK_SHARED OFF)
  add_subdirectory(${cmark-gfm_SOURCE_DIR} ${cmark-gfm_BINARY_DIR} EXCLUDE_FROM_ALL SYSTEM)
  foreach(folder src extensions)
    target_include_directories(libcmark-gfm_static INTERFACE
      "$<BUILD_INTERFACE:${cmark-gfm_SOURCE_DIR}/${folder};${cmark-gfm_BINARY_DIR}/${folder}>")
  endforeach()

  fetch(onnxruntime 1.24.4 MIT 1a5c5a544b22f90859c88617ecb30e161ee3349fcc73878854f43d77f00558b5
        https://files.pythonhosted.org/packages/aa/60/c4d1c8043eb42f8a9aa9e931c8c293d289c48ff463267130eca97d13357f/onnxruntime-1.24.4-cp312-cp312-manylinux_2_27_aarch64.manylinux_2_28_aarch64.whl)
  set(ONNXRUNTIME_FILE ${onnxruntime_BINARY_DIR}/libonnxruntime.so.1)
  file(CREATE_LINK ${onnxruntime_SOURCE_DIR}/onnxruntime/capi/libonnxruntime.so.1.24.4
       ${ONNXRUNTIME_FILE} SYMBOLIC)
endblock()

set(SQLITECPP_LIBRARY sqlitecpp)
set(MARKDOWN_LIBRARIES libcmark-gfm-extensions_static libcmark-gfm_static)
cmake_path(GET ONNXRUNTIME_FILE PARENT_PATH CMAKE_BUILD_RPATH)
