#pragma once

#include <string>
#include <string_view>

namespace dumpsleuth {

// The class's name without its package: "HashMap$Node".
std::string_view simple_name(std::string_view class_name);

// Whether the name is `suffix`, or ends with it after a dot. Libraries get relocated, so packages are not trusted.
bool is_named(std::string_view class_name, std::string_view suffix);

bool is_jdk_class(std::string_view class_name);

// "java.util.HashMap" of "java.util.HashMap$Node".
std::string_view outer_class(std::string_view class_name);

std::string_view package_of(std::string_view class_name);

// The leading packages that tell who wrote a class: "io.netty", "org.apache.kafka", "com.shop".
std::string_view party_of(std::string_view class_name);

// "worker-" of "worker-12".
std::string_view without_trailing_number(std::string_view name);

// The name with "*" for each number.
std::string without_numbers(std::string_view name);

// The name without what changes from run to run in generated classes and methods: lambdas, proxies, accessors.
std::string without_generated_parts(std::string_view name);

}  // namespace dumpsleuth
