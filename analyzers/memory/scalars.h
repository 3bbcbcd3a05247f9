#pragma once

#include "analyzers/java/object.h"
#include "analyzers/memory/inspection.h"

namespace dumpsleuth {

// Of a primitive field or element.
ValueView::Scalar scalar_of(const Member& primitive);

// Of a string, box, atomic number, enum constant, duration or socket address; nothing for other objects.
ValueView::Scalar scalar_of(const JavaObject& object, bool show_secrets);

}  // namespace dumpsleuth
