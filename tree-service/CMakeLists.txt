add_part(tree_service tree-service GRPC USES rpc gramps metrics absl::flat_hash_map)
read_source(goql-guide.md guide)
embed_text(tree_service goql-guide.md "${guide}")
