#pragma once

#include <bit>
#include <string>
#include <string_view>

// The JVM's encodings, as UTF-8. What is no character becomes U+FFFD.
namespace dumpsleuth::hprof {

std::string from_modified_utf8(std::string_view bytes);
std::string from_latin1(std::string_view bytes);
std::string from_utf16(std::string_view bytes, std::endian order);

// "[Ljava/util/Map$Entry;" as "java.util.Map$Entry[]". A hidden class keeps the "/0x..." that stack traces show.
std::string source_class_name(std::string_view internal_name);

}  // namespace dumpsleuth::hprof
