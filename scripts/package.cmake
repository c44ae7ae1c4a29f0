# Packs a built binary, and the libraries that it loads from the toolchain, as a relocatable tarball:
#   cmake -DBINARY=FILE -DTOOLCHAIN=PREFIX -DOUTPUT=DIRECTORY -P scripts/package.cmake
cmake_minimum_required(VERSION 3.29...4.4)

file(REAL_PATH "${TOOLCHAIN}" toolchain)
file(MAKE_DIRECTORY "${OUTPUT}")
file(REAL_PATH "${OUTPUT}" output)
set(top "${output}/gramps-mcp")

# Finds the conda package that installed each of `libraries`, and credits it.
function(write_credits libraries)
  set(credits "# Bundled libraries\n\n")
  string(APPEND credits "These are conda-forge's builds; its recipes name their sources. They are\n"
    "unchanged, except that SQLiteCpp looks for SQLite beside itself.\n"
    "The texts of their licences are in `licenses/`, where the package has one.\n\n"
    "| Package | Version | Licence | In `lib/` |\n|---|---|---|---|\n")
  set(compiled_in cli11 cpp-httplib jwt-cpp nlohmann_json)
  file(GLOB records "${toolchain}/conda-meta/*.json")
  foreach(record IN LISTS records)
    file(READ "${record}" json)
    string(REGEX MATCHALL "\"lib/[^\"/]+\\.so[^\"/]*\"" installed "${json}")
    set(files "")
    foreach(library IN LISTS libraries)
      if("\"lib/${library}\"" IN_LIST installed)
        list(APPEND files ${library})
        list(REMOVE_ITEM libraries ${library})
      endif()
    endforeach()
    string(REGEX REPLACE "^.*/(.+)-[^-]+-[^-]+$" "\\1" name "${record}")
    if(name IN_LIST compiled_in)
      set(files "none: it is compiled in")
    elseif(NOT files)
      continue()
    endif()
    string(JSON version GET "${json}" version)
    string(JSON licence GET "${json}" license)
    list(JOIN files ", " files)
    string(APPEND credits "| ${name} | ${version} | ${licence} | ${files} |\n")
    string(JSON unpacked ERROR_VARIABLE ignored GET "${json}" extracted_package_dir)
    string(REGEX MATCHALL "share/licenses/[^\"]+" installed_texts "${json}")
    list(TRANSFORM installed_texts PREPEND "${toolchain}/")
    file(GLOB texts "${unpacked}/info/licenses/*" ${installed_texts})
    if(texts)
      file(COPY ${texts} DESTINATION "${top}/licenses/${name}")
    elseif(NOT IS_DIRECTORY "${unpacked}")
      message(WARNING "No licence text for ${name}: it has left conda's cache of packages.")
    endif()
  endforeach()
  if(libraries)
    message(FATAL_ERROR "No package of the toolchain has installed ${libraries}.")
  endif()
  file(WRITE "${top}/THIRD-PARTY.md" "${credits}")
endfunction()

execute_process(COMMAND "${BINARY}" --version OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[0-9][^ \n]*" version "${version}")
cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)

# The Dockerfile takes whatever tarball it finds, so there must be only one.
file(GLOB earlier "${output}/gramps-mcp-*.tar.gz")
file(REMOVE_RECURSE "${top}" ${earlier})
file(MAKE_DIRECTORY "${top}/bin" "${top}/lib")

execute_process(COMMAND "${toolchain}/bin/strip" --strip-debug -o "${top}/bin/gramps-mcp" "${BINARY}"
  COMMAND_ERROR_IS_FATAL ANY)
# conda-forge's libraries already look for each other beside themselves.
file(RPATH_SET FILE "${top}/bin/gramps-mcp" NEW_RPATH "$ORIGIN/../lib")

set(CMAKE_OBJDUMP "${toolchain}/bin/objdump")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${BINARY}" RESOLVED_DEPENDENCIES_VAR paths
  PRE_EXCLUDE_REGEXES "^/" "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so")
set(libraries "")
foreach(path IN LISTS paths)
  cmake_path(GET path FILENAME library)
  file(COPY_FILE "${path}" "${top}/lib/${library}")
  list(APPEND libraries ${library})
endforeach()
# conda-forge's SQLiteCpp names SQLite by its absolute path in the toolchain.
find_program(patchelf patchelf HINTS "${toolchain}/bin" REQUIRED)
set(sqlitecpp "${top}/lib/libSQLiteCpp.so.0")
execute_process(COMMAND "${patchelf}" --print-needed "${sqlitecpp}" OUTPUT_VARIABLE needed
  COMMAND_ERROR_IS_FATAL ANY)
if(needed MATCHES "(/[^\n]*/libsqlite3[^\n]*)")
  execute_process(COMMAND "${patchelf}" --replace-needed "${CMAKE_MATCH_1}" libsqlite3.so.0 "${sqlitecpp}"
    COMMAND_ERROR_IS_FATAL ANY)
endif()
write_credits("${libraries}")

file(WRITE "${top}/README.md" [[
# gramps-mcp

Run `bin/gramps-mcp --help`. This folder can be moved. It needs from the system:

- glibc 2.34 or later.
- To read PDFs, Poppler's `pdfinfo`, `pdftohtml`, `pdftoppm` and `pdftotext` on `PATH`: the package
  `poppler-utils` of Debian, Ubuntu and RHEL.

`THIRD-PARTY.md` names the bundled libraries and their licences.
]])

set(tarball "${output}/gramps-mcp-${version}-linux-${processor}.tar.gz")
execute_process(
  COMMAND tar --create --use-compress-program "gzip -3" --file "${tarball}" --sort=name
    --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX --directory "${output}" gramps-mcp
  COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE "${top}")
message(STATUS "Wrote ${tarball}")
