#include "gateway/pages/pages.h"

namespace gramps_mcp::gateway {

Html Document(std::string_view title, std::string_view width, const Html& content) {
  static const Html kStyles(
#include "pages.css.inc"
  );
  return Html(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$0 · gramps-mcp</title>
<link rel="icon" href="data:,">
<style>$1</style>
</head>
<body class="$2">
<header>gramps-mcp</header>
<main>$3</main>
</body>
</html>
)",
              title, kStyles, width, content);
}

Html DrawPage(const v1::NoticePage& page) {
  Html content("<section><h1>$0</h1><p>$1</p>", page.title(), page.text());
  if (!page.link().empty()) {
    content += Html(R"(<p><a class="button" href="$0">$1</a></p>)", page.link(), page.link_text());
  }
  content += Html("</section>");
  return Document(page.title(), "narrow", content);
}

Html DrawPage(const v1::ConsentPage& page) {
  const Html origin =
      page.client_host().empty()
          ? Html("The client chose this name itself. Nobody has checked it.")
          : Html("The client is described by <strong>$0</strong>.", page.client_host());
  const Html warning =
      page.local() ? Html(R"(<p class="warning">That is a program on your own computer, and any
program there could use this address. Go on only if you have just started it yourself.</p>)")
                   : Html();
  return Document("Connect a client", "narrow",
                  Html(R"(<section>
<h1>Connect <bdi>$0</bdi> to your family trees?</h1>
<p class="quiet">$1</p>
<h2>It will be able to (scope <code>mcp</code>)</h2>
<ul>
<li>read every tree that you are a member of, private records included;</li>
<li>propose changes, as far as your role in Gramps Web allows.</li>
</ul>
<h2>Access will be handed to</h2>
<p class="destination"><strong>$2</strong><code>$3</code></p>
$4
<p>If you did not ask to connect just now, for instance if somebody sent you this link, choose Deny.</p>
<form method="post" action="$5" class="actions">
<input type="hidden" name="request" value="$6">
<button name="decision" value="approve" class="primary">Allow, and sign in with $7</button>
<button name="decision" value="deny">Deny</button>
</form>
</section>)",
                       page.client_name(), origin, page.destination(), page.redirect_uri(), warning,
                       page.action(), page.request(), page.provider()));
}

}  // namespace gramps_mcp::gateway
