#include "parsers/mat/column.h"

#include <algorithm>
#include <array>

#include "parsers/limits.h"
#include "parsers/mat/cell.h"
#include "parsers/mat/facts.h"

namespace dumpsleuth::mat {
namespace {

using Form = Column::Form;

struct Alias {
  std::string_view word;
  std::string_view start;
  std::string_view path;
};

constexpr std::array<Alias, 27> kAliases = {{
    {"internalpool", Column::kSubject, "internalPool"},
    {"idleobjects", Column::kPool, "idleObjects"},
    {"notempty", Column::kPool, "idleObjects.notEmpty"},
    {"idle", Column::kPool, "idleObjects.count"},
    {"allobjects", Column::kPool, "allObjects"},
    {"factory", Column::kPool, "factory"},
    {"maxtotal", Column::kPool, "maxTotal"},
    {"maxwaitmillis", Column::kPool, "maxWaitMillis"},
    {"maxwaitduration", Column::kPool, "maxWaitDuration"},
    {"maxwaitseconds", Column::kPool, "maxWaitDuration.seconds"},
    {"maxwaitnanos", Column::kPool, "maxWaitDuration.nanos"},
    {"blockwhenexhausted", Column::kPool, "blockWhenExhausted"},
    {"removeabandonedonborrow", Column::kPool, "abandonedConfig.removeAbandonedOnBorrow"},
    {"removeabandonedonmaintenance", Column::kPool, "abandonedConfig.removeAbandonedOnMaintenance"},
    {"evictor", Column::kPool, "evictor"},
    {"minidle", Column::kPool, "minIdle"},
    {"host", Column::kPool, "factory.hostAndPort.value.host"},
    {"port", Column::kPool, "factory.hostAndPort.value.port"},
    {"thread", Column::kThread, ""},
    {"name", Column::kThread, "name"},
    {"parkblocker", Column::kThread, "parkBlocker"},
    {"blocker", Column::kThread, "parkBlocker"},
    {"tid", Column::kThread, "tid"},
    {"key", Column::kKey, ""},
    {"value", Column::kValue, ""},
    {"datasource", Column::kSubject, "dataSource"},
    {"memberof", Column::kSubject, "memberOf"},
}};

// A cell that is no integer in one of these columns is an error.
constexpr std::array<std::string_view, 12> kIntegerFields = {
    "maxTotal", "maxWaitMillis", "seconds", "nanos",   "blockWhenExhausted",      "baseCount",
    "count",    "port",          "tid",     "minIdle", "removeAbandonedOnBorrow", "removeAbandonedOnMaintenance"};

bool unwrap(std::string_view& expression, std::string_view function) {
  if (!expression.starts_with(function) || !expression.ends_with(')')) return false;
  expression = trim(expression.substr(function.size(), expression.size() - function.size() - 1));
  return true;
}

std::string_view take_step(std::string_view& path) {
  const std::string_view step = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(step.size() + 1, path.size()));
  return step;
}

// "size()" after a list. A map's own count can be off after contended updates.
bool count_list(Column& column) {
  if (column.form != Form::List || column.fields.empty()) return false;
  const std::string_view field = column.ends_with("allObjects")    ? "baseCount"
                                 : column.ends_with("idleObjects") ? "count"
                                                                   : "size";
  column.fields.emplace_back(field);
  column.form = Form::Count;
  return true;
}

bool add_step(Column& column, std::string_view step) {
  constexpr std::string_view kWholeList = "[0:-1]";
  if (step == "size()") return count_list(column);
  if (column.form != Form::Any || column.fields.size() == limits::kMatPathSteps) return false;
  if (step == "@objectAddress" || step == "getObjectAddress()") {
    column.form = Form::Address;
  } else if (step == "getKey()" || step == "getValue()") {
    column = {.start = std::string(step == "getKey()" ? Column::kKey : Column::kValue)};
  } else if (step != "@displayName" && step != "@technicalName") {
    if (step.ends_with(kWholeList)) {
      step.remove_suffix(kWholeList.size());
      column.form = Form::List;
    }
    if (!is_java_name(step)) return false;
    column.fields.emplace_back(step);
  }
  return true;
}

std::optional<Column> add_steps(Column column, std::string_view path) {
  while (!path.empty()) {
    if (!add_step(column, take_step(path))) return std::nullopt;
  }
  return column;
}

std::optional<Column> parse_path(std::string_view path, std::size_t depth) {
  constexpr std::string_view kDominatorOf = "dominatorof(";
  if (depth == limits::kMatPathSteps) return std::nullopt;
  if (path.starts_with(kDominatorOf)) {
    std::size_t close = kDominatorOf.size();
    for (int open = 1; open > 0 && close < path.size(); ++close) open += (path[close] == '(') - (path[close] == ')');
    std::string_view inner = path.substr(0, close);
    auto column = unwrap(inner, kDominatorOf) ? parse_path(inner, depth + 1) : std::nullopt;
    if (!column) return std::nullopt;
    column->fields.emplace_back(Facts::kDominator);
    return add_steps(std::move(*column), path.substr(std::min(close + 1, path.size())));
  }
  if (path.starts_with('@')) return add_steps({}, path);

  const std::string_view first = take_step(path);
  if (first.empty() || first.find_first_of("()[]+*/<>") != std::string_view::npos) return std::nullopt;
  const std::string word = word_of(first);
  const auto* alias = std::find_if(kAliases.begin(), kAliases.end(), [&](const Alias& a) { return a.word == word; });
  if (alias == kAliases.end()) return add_steps({.start = std::string(first)}, path);
  return add_steps(add_steps({.start = std::string(alias->start)}, alias->path).value(), path);
}

}  // namespace

std::optional<Column> parse_heading(std::string_view heading) {
  if (heading.size() > 1 && heading.starts_with('"') && heading.ends_with('"')) {
    heading = heading.substr(1, heading.size() - 2);
  }
  const bool is_text = unwrap(heading, "toString(");
  unwrap(heading, "toHex(");
  auto column = parse_path(heading, 0);
  if (!column || column->form != Form::Any) return column;
  const auto is_last = [&](std::string_view field) { return column->ends_with(field); };
  if (std::any_of(kIntegerFields.begin(), kIntegerFields.end(), is_last)) {
    column->form = Form::Integer;
  } else if (is_text) {
    column->form = Form::Text;
  }
  return column;
}

}  // namespace dumpsleuth::mat
