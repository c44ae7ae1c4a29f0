# Everything that building, linting and testing need. `./run` installs it.
channels: [conda-forge, nodefaults]
dependencies:
  # Toolchain
  - gxx 14.*
  - clangxx 22.*
  - compiler-rt 22.*
  - clang-tools 22.*
  - cmake >=3.29
  - ninja
  - ccache
  - mold
  - patchelf
  - wheel
  - pkg-config
  # Libraries
  - libgrpc >=1.83,<2
  - libprotobuf
  - libabseil >=20260526
  - re2
  - nlohmann_json >=3.12,<4
  - cpp-httplib 0.43.*
  - libhiredis >=1.3,<2
  - openssl >=3.5,<4
  - jwt-cpp >=0.7
  - prometheus-cpp >=1.3
  - libsqlite
  - sqlitecpp >=3.3
  - cli11 >=2.4
  - cmark-gfm
  - zlib
  - icu
  - libcurl
  - onnxruntime-cpp
  # Programs that the server runs
  - poppler
  - imagemagick
  - tesseract
  # Tests and linters
  - gtest 1.17.*
  - gmock 1.17.*
  - redis-server >=7
  - nodejs 22.*
  - buf
  - shellcheck
  - python 3.12.*
  - ruff
  - mypy
