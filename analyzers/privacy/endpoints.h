#pragma once

#include <optional>
#include <string>
#include <string_view>

// Where a connection leads, without logins, paths or parameters. Each result is built from the parts that were
// recognised, so what is not understood is left out.
namespace dumpsleuth {

// "jdbc:postgresql://db:5432", "jdbc:oracle:thin:@db:1521", or only the scheme where no host can be told.
std::optional<std::string> endpoint_of_url(std::string_view url);

// A host's name or address.
std::optional<std::string> endpoint_of_host(std::string_view host);

// For a text that may be anything: nothing unless it is unmistakably a URL or "host:port".
std::optional<std::string> endpoint_of_key(std::string_view key);

}  // namespace dumpsleuth
