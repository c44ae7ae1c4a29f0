add_part(snapshot tree-service/snapshot USES model)
add_part(names tree-service/names USES base absl::flat_hash_map)
add_part(places tree-service/places USES base absl::flat_hash_map)
foreach(table names/edit_costs names/given_names names/titles places/regions)
  read_source(${table}.txt text)
  string(REPLACE / ";" part_and_name ${table})
  embed_text(${part_and_name} "${text}")
endforeach()
add_part(graph tree-service/graph USES snapshot names places)
add_part(kinship tree-service/kinship USES graph)
add_part(dna tree-service/dna USES kinship)
add_part(privacy tree-service/privacy USES graph)
add_part(wording tree-service/wording USES graph catalog)
add_part(matching tree-service/matching USES privacy wording)
add_part(rules tree-service/rules USES matching)
add_part(replica tree-service/replica USES privacy gramps catalog port absl::crc32c)
add_part(toolset_support tree-service/toolsets/support USES privacy wording gramps)
add_part(notebook tree-service/notebook USES toolset_support)

# Toolsets are siblings: none uses another.
add_part(read_toolset tree-service/toolsets/read USES replica)
read_source(toolsets/read/goql-guide.md guide)
embed_text(read_toolset goql-guide.md "${guide}")

add_part(research_toolset tree-service/toolsets/research USES toolset_support matching dna)
embed_app(research_toolset toolsets/research/chart chart d3-hierarchy)

add_part(dna_toolset tree-service/toolsets/dna USES toolset_support dna)

add_part(library_toolset tree-service/toolsets/library USES toolset_support port uploads)
embed_text(library_toolset programs-directory "${PROGRAMS_DIRECTORY}")

add_part(notebook_toolset tree-service/toolsets/notebook USES notebook)
add_part(records_toolset tree-service/toolsets/records USES notebook matching port onnxruntime)

# Whole archives, because a tool's file lists the tool itself and nothing else refers to it.
set(toolsets read_toolset research_toolset library_toolset notebook_toolset records_toolset)
list(JOIN toolsets , toolsets)
add_part(tree_service tree-service GRPC FLAT USES rpc rules dna_toolset
         "$<LINK_LIBRARY:WHOLE_ARCHIVE,${toolsets}>")
