add_part(tree_service tree-service GRPC USES rpc gramps absl::flat_hash_map)
read_source(goql-guide.md guide)
embed_text(tree_service goql-guide.md "${guide}")
