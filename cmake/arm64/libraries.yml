# The libraries that conda-forge has built for arm64. from_source.cmake has the others.
channels: [conda-forge, nodefaults]
dependencies:
  - libgrpc 1.78.*
  - re2
  - nlohmann_json >=3.12,<4
  - openssl >=3.5,<4
  - prometheus-cpp >=1.3
  - libsqlite
  - icu
  - libcurl
