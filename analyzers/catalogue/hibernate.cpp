#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kHibernatePackages = std::to_array<std::string_view>({"org.hibernate."});

constexpr auto kHibernateMarks =
    std::to_array<Mark>({{Meaning::SuspendsTransaction, {"JdbcIsolationDelegate", "delegateWork"}}});

}  // namespace

constexpr Library kHibernate{.name = "Hibernate", .packages = kHibernatePackages, .marks = kHibernateMarks};

}  // namespace dumpsleuth
