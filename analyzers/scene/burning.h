#pragma once

#include <span>

#include "analyzers/scene/change.h"

namespace dumpsleuth {

// For a thread that used CPU all through these sightings: notes in its history what makes a long computation unlikely.
void note_where_it_burns(std::span<const Sighting> sightings, Thread& thread);

// Whether the JDK's frames at the top of the stack repeat many times, as those of a pattern that backtracks do.
bool recurses_deeply(Stack stack);

}  // namespace dumpsleuth
