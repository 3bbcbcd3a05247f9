#pragma once

#include <random>
#include <string>

// Changes that leave an input readable, so that it reaches the analysis. Most changes of single bytes do not.
namespace dumpsleuth::fuzz {

// Swaps a word for another of its kind or a number for an extreme one, or drops or repeats lines.
void mutate_text(std::string& text, std::minstd_rand& random);

// Overwrites a few bytes with an extreme number, or with what follows the same bytes elsewhere: an id with another id.
void mutate_binary(std::string& bytes, std::minstd_rand& random);

}  // namespace dumpsleuth::fuzz
