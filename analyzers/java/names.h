#pragma once

#include <string>
#include <string_view>

namespace dumpsleuth {

// The class's name without its package: "HashMap$Node".
std::string_view simple_name(std::string_view class_name);

// Whether the name is `suffix`, or ends with it after a dot. Libraries get relocated, so packages are not trusted.
bool is_named(std::string_view class_name, std::string_view suffix);

bool is_jdk_class(std::string_view class_name);

// The name without what changes from run to run in generated classes and methods: lambdas, proxies, accessors.
std::string without_generated_parts(std::string_view name);

}  // namespace dumpsleuth
