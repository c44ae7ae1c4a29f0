add_part(base common/base USES OpenSSL::Crypto re2::re2 ICU::uc ICU::i18n absl::log_initialize
         absl::log_globals absl::log_sink_registry)
set_source_files_properties(base/version.cc PROPERTIES
                            COMPILE_DEFINITIONS GRAMPS_MCP_VERSION="${PROJECT_VERSION}")
add_part(metrics common/metrics USES prometheus-cpp::core)
add_part(tools common/tools USES base metrics proto)
add_part(rpc common/rpc GRPC USES tools)
add_part(store common/store USES base ${SQLite3_LIBRARIES} hiredis::hiredis)
add_part(http common/http USES base CURL::libcurl)
add_part(gramps common/gramps USES store http metrics)
add_part(notebook common/notebook USES store proto)
