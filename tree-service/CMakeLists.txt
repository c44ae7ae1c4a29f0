add_part(tree_service tree-service GRPC USES rpc gramps absl::flat_hash_map)
read_source(goql-guide.md guide)
embed_text(tree_service goql-guide.md "${guide}")
embed_app(tree_service research/chart chart)
target_link_libraries(tree_service PUBLIC notebook PRIVATE onnxruntime)

target_link_libraries(tree_service PRIVATE ${IMAGE_CODECS})
embed_text(tree_service poppler-directory "${POPPLER_DIRECTORY}")
