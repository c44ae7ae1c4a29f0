add_part(base common/base USES absl::flat_hash_set OpenSSL::Crypto re2::re2 ICU::uc ICU::i18n absl::log_initialize
         absl::log_globals absl::log_sink_registry absl::synchronization CURL::libcurl)
set_source_files_properties(base/version.cc PROPERTIES
                            COMPILE_DEFINITIONS GRAMPS_MCP_VERSION="${PROJECT_VERSION}")
add_part(port common/port USES base)
add_part(metrics common/metrics USES prometheus-cpp::core)
add_part(catalog common/catalog USES base metrics proto)
add_part(rpc common/rpc GRPC USES catalog)
add_part(store common/store USES base ${SQLITECPP_LIBRARY} ${SQLite3_LIBRARIES} hiredis::hiredis
         OpenSSL::SSL)
add_part(uploads common/uploads USES store catalog)
add_part(http common/http USES base CURL::libcurl)
add_part(model common/model USES base absl::flat_hash_map)
add_part(gramps common/gramps USES model store http metrics)
