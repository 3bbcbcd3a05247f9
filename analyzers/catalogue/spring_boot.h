#pragma once

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// Adds Spring Boot's properties to the settings' names, if the waiter's stack shows that it borrows through Spring.
void name_spring_boot_properties(Stack waiter, PoolSettings& settings);

}  // namespace dumpsleuth
