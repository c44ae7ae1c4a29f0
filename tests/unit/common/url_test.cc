#include "common/base/url.h"

#include "tests/support/test_support.h"

namespace gramps_mcp {
namespace {

struct UrlCase {
  const char* name;
  const char* text;
  const char* parts;  // Scheme, user info, host, port and rest; null if it is refused.
  const char* canonical = "";
};

constexpr UrlCase kUrlCases[] = {
    {"Plain", "HTTPS://Example.ORG", "https||example.org|-1|", "https://example.org"},
    {"DefaultPort", "http://a.org:80/", "http||a.org|80|/", "http://a.org"},
    {"PortZero", "http://localhost:0", "http||localhost|0|", "http://localhost:0"},
    {"PathIsKeptAsWritten", "http://a.org/A/../%62//", "http||a.org|-1|/A/../%62//",
     "http://a.org/A/../%62"},
    {"EmptyQuery", "http://a.org?", "http||a.org|-1|?"},
    {"Fragment", "http://a.org#@b.org", "http||a.org|-1|#@b.org"},
    {"Ipv6", "http://[::1]:8000/mcp", "http||::1|8000|/mcp", "http://[::1]:8000/mcp"},
    {"Ipv6IsKeptAsWritten", "http://[2001:DB8:0::01]", "http||2001:db8:0::01|-1|",
     "http://[2001:db8:0::01]"},
    {"NumericHostIsKeptAsWritten", "http://0x7f.1", "http||0x7f.1|-1|", "http://0x7f.1"},
    {"UnderscoreAndFinalDot", "http://my_host.", "http||my_host.|-1|", "http://my_host."},
    {"PasswordWithAt", "redis://:p@ss@cache:6380/2", "redis|:p@ss|cache|6380|/2"},
    {"SchemeOfAnApp", "com.my_app://callback", "com.my_app||callback|-1|"},
    {"NoScheme", "a.org/b", nullptr},
    {"SchemeInQuery", "a.org?to=http://b.org", nullptr},
    {"OneSlash", "http:/a.org", nullptr},
    {"NoHost", "http:///a.org", nullptr},
    {"EncodedHost", "http://%6cocalhost", nullptr},
    {"HostOutsideAscii", "http://bücher.example", nullptr},
    {"BackslashInHost", "http://a.org\\b.org", nullptr},
    {"ZoneId", "http://[fe80::1%25eth0]", nullptr},
    {"NameInBrackets", "http://[localhost]", nullptr},
    {"TextAfterBrackets", "http://[::1]x", nullptr},
    {"BracketInName", "http://localhost]", nullptr},
    {"Ipv6WithoutBrackets", "http://::1", nullptr},
    {"EmptyPort", "http://a.org:", nullptr},
    {"NegativePort", "http://a.org:-1", nullptr},
    {"TwoPorts", "http://a.org:1:2", nullptr},
    {"PortTooLarge", "http://a.org:65536", nullptr},
    {"SpaceInPath", "http://a.org/b c", nullptr},
    {"LineBreakInUser", "http://a\nb@c.org", nullptr},
};

class ParseUrlTest : public testing::TestWithParam<UrlCase> {};

TEST_P(ParseUrlTest, Reads) {
  const UrlCase& row = GetParam();
  const std::optional<Url> url = ParseUrl(row.text);
  EXPECT_EQ(url ? absl::StrCat(url->scheme, "|", url->user_info, "|", url->authority.host, "|",
                               url->authority.port, "|", url->rest)
                : "refused",
            row.parts == nullptr ? "refused" : row.parts);
  EXPECT_EQ(CanonicalUrl(row.text), row.canonical);
}

INSTANTIATE_TEST_SUITE_P(, ParseUrlTest, testing::ValuesIn(kUrlCases),
                         [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace gramps_mcp
