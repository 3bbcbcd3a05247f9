#pragma once

#include <span>

#include "analyzers/scene/change.h"

namespace dumpsleuth {

// For a thread that used CPU all through these sightings: notes in its history what makes a long computation unlikely.
void note_where_it_burns(std::span<const Sighting> sightings, Thread& thread);

}  // namespace dumpsleuth
