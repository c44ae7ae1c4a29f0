add_part(tree_service tree-service GRPC USES rpc gramps)
read_source(goql-guide.md guide)
embed_text(tree_service goql-guide.md "${guide}")
