#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>

// Plain structs as JSON. A `Form` describes a file, for its reader and its writer alike:
//   Tree                   the JSON library's value
//   members(value, visit)  calls `visit(key, member)` for each member of a struct
//   words_for(value)       an enumeration's words, in its order
//   written(value)         optionally, for values that are written in a way of their own
namespace dumpsleuth {

// `Type`, const or not.
template <typename T, typename Type>
concept Is = std::same_as<std::remove_const_t<T>, Type>;

template <typename T>
inline constexpr bool kIsOptional = false;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

// Null for what is left out.
template <typename Form, typename T>
typename Form::Tree to_json_tree(const T& value) {
  using Tree = typename Form::Tree;
  if constexpr (requires { Form::written(value); }) {
    return Form::written(value);
  } else if constexpr (kIsOptional<T>) {
    return value ? to_json_tree<Form>(*value) : Tree();
  } else if constexpr (std::is_enum_v<T>) {
    return Form::words_for(value).at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
    return value;
  } else if constexpr (std::ranges::range<T>) {
    Tree array = Tree::array();
    for (const auto& element : value) array.push_back(to_json_tree<Form>(element));
    return array;
  } else {
    Tree object = Tree::object();
    Form::members(value, [&](const char* key, const auto& member) {
      if (Tree tree = to_json_tree<Form>(member); !tree.is_null()) object[key] = std::move(tree);
    });
    return object;
  }
}

}  // namespace dumpsleuth
