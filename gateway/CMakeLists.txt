add_part(gateway gateway GRPC USES rpc port httplib)
read_source(pages/pages.css styles)
embed_text(gateway pages.css "${styles}")
