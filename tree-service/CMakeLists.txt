add_part(tree_service tree-service GRPC USES rpc gramps)
embed_text(tree_service goql-guide.md)
