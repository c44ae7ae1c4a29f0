add_part(write_service write-service GRPC USES rpc gramps)

# The card is one page. Its scripts share a scope, and main.js starts them.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} confirm/card/*.js)
list(REMOVE_ITEM scripts confirm/card/main.js)
foreach(script ${scripts} confirm/card/main.js)
  read_source(${script} text)
  string(APPEND all_scripts "${text}")
endforeach()
read_source(confirm/card/card.css styles)
read_source(confirm/card/card.html page)
string(REPLACE "<!-- styles -->" "<style>\n${styles}</style>" page "${page}")
string(REPLACE "<!-- scripts -->" "<script type=\"module\">\n${all_scripts}</script>" page "${page}")
embed_text(write_service card.html "${page}")
