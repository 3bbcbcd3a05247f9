#include "analyzers/privacy/endpoints.h"

#include <re2/re2.h>

#include "analyzers/privacy/byte_set.h"

namespace dumpsleuth {
namespace {

const std::string& host_pattern() {
  static const std::string pattern = R"((?:[\w.-]+|\[[0-9A-Fa-f:.]+(?:%\w+)?\]))";
  return pattern;
}

// The "a:1,b:2" that the text starts with; empty when it starts otherwise, as "user:password" does.
std::string leading_hosts(std::string_view text) {
  static const std::string one = host_pattern() + R"((?::\d{1,5})?)";
  static const RE2 listed("(" + one + "(?:," + one + R"()*)(?:$|[/?;#\\]))", RE2::Latin1);
  static const RE2 before_sid("(" + host_pattern() + R"(:\d{1,5}):[\w.$#]*(?:$|[?;]))", RE2::Latin1);
  std::string hosts;
  re2::StringPiece rest(text.data(), text.size());
  if (!RE2::Consume(&rest, listed, &hosts)) RE2::Consume(&rest, before_sid, &hosts);
  return hosts;
}

// Oracle's "(HOST=db)(PORT=1521)", MySQL's "(host=db,port=3306)" and SQL Server's ";serverName=db".
std::string described_host(std::string_view text) {
  static const RE2 host_setting(R"((?i)[(,;]\s*(?:host|serverName)\s*=\s*()" + host_pattern() + R"()\s*(?:$|[),;]))",
                                RE2::Latin1);
  static const RE2 port_setting(R"((?i)[(,;]\s*port(?:Number)?\s*=\s*(\d{1,5})\s*(?:$|[),;]))", RE2::Latin1);
  const re2::StringPiece settings(text.data(), text.size());
  std::string host;
  std::string port;
  if (!RE2::PartialMatch(settings, host_setting, &host)) return {};
  return RE2::PartialMatch(settings, port_setting, &port) ? host + ":" + port : host;
}

// People leave "@" in passwords unencoded, so a login ends at the last one before the parameters.
std::string hosts_after_login(std::string_view text) {
  static const RE2 protocol(R"(\s*(?:\w+:)?//)", RE2::Latin1);
  const std::size_t first = text.find('@');
  if (first == text.npos) return {};
  const std::size_t last = text.substr(0, text.find('=', first)).rfind('@');
  // With one more among the parameters, the "=" may as well be inside the password.
  if (const std::size_t next = text.find('@', last + 1);
      next != text.npos && text.substr(last, next - last).find_first_of(":/(") == text.npos) {
    return {};
  }
  re2::StringPiece rest(text.data() + last + 1, text.size() - last - 1);
  RE2::Consume(&rest, protocol);
  const std::string hosts = leading_hosts({rest.data(), rest.size()});
  return hosts.empty() ? described_host(text.substr(last)) : hosts;
}

// Whether the first "@" is in the value of a parameter, such as "?user=a@b.org".
bool has_at_in_parameter(std::string_view text) {
  static const RE2 parameter(R"(^[^@]*[?&;(,:/][\w.]+=[^@]*@)", RE2::Latin1);
  return RE2::PartialMatch({text.data(), text.size()}, parameter);
}

// `text` is what follows "://".
std::string hosts_of_authority(std::string_view text) {
  std::string hosts = leading_hosts(text);
  const bool has_at = text.find('@') != text.npos;
  // "app:123/4@db" starts like a host too.
  const bool is_qualified = hosts.find('.') < hosts.find(':');
  if (!hosts.empty() && (!has_at || is_qualified || has_at_in_parameter(text))) return hosts;
  const bool is_described = text.starts_with(';') || text.starts_with('(') || text.starts_with("address=");
  return has_at && !is_described ? hosts_after_login(text) : described_host(text);
}

}  // namespace

std::optional<std::string> endpoint_of_url(std::string_view url) {
  static const RE2 with_slashes(R"(\s*((?:[A-Za-z][A-Za-z0-9+.-]*:)+//))", RE2::Latin1);
  // With no "//" to end the scheme, a login or a database's name could pass for a part of it.
  static const RE2 jdbc(R"((?i)\s*(jdbc:[\w-]+(?::(?:oracle|thin|oci8?|h2|hsqldb|derby|sqlite|sybase|tds|)"
                        R"(mem|memory|file)\b)*)(?:$|:))",
                        RE2::Latin1);
  re2::StringPiece rest(url.data(), url.size());
  std::string scheme;
  if (RE2::Consume(&rest, with_slashes, &scheme)) return scheme + hosts_of_authority({rest.data(), rest.size()});
  if (!RE2::Consume(&rest, jdbc, &scheme)) return std::nullopt;
  const std::string_view address(rest.data(), rest.size());
  const std::string hosts = has_at_in_parameter(address) ? "" : hosts_after_login(address);
  return hosts.empty() ? scheme : scheme + ":@" + hosts;
}

std::optional<std::string> endpoint_of_host(std::string_view host) {
  static constexpr ByteSet kInName = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
  if (kInName.skip(host) == host.size()) return std::string(host);
  static const RE2 ipv6(R"(\[?[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*(?:%\w+)?\]?)", RE2::Latin1);
  if (!RE2::FullMatch({host.data(), host.size()}, ipv6)) return std::nullopt;
  return std::string(host);
}

std::optional<std::string> endpoint_of_key(std::string_view key) {
  if (key.starts_with("jdbc:") || key.find("://") != key.npos) return endpoint_of_url(key);
  // "tenant:4821" may be a login, so a host without a domain needs a port that servers are known by.
  static const RE2 address(
      R"((?:.*@)?((?:localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[0-9A-Fa-f:.]+\]|(?:[\w-]+\.)+[a-z]{2,}):\d{1,5}|[\w-]+:)"
      R"((?:21|22|25|80|389|443|587|636|1433|1521|3306|5432|5672|6379|8080|8443|9042|9090|9092|9200|11211|27017)))",
      RE2::Latin1);
  std::string endpoint;
  if (!RE2::FullMatch({key.data(), key.size()}, address, &endpoint)) return std::nullopt;
  return endpoint;
}

}  // namespace dumpsleuth
