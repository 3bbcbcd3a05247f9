#include "parsers/mat/view.h"

#include <algorithm>
#include <array>
#include <map>

#include "parsers/error.h"

namespace dumpsleuth::mat {
namespace {

constexpr std::string_view kOverviewHeading = "Object / Stack Frame";
constexpr std::string_view kMergedPathsHeading = "Ref. Shallow Heap";

// Fields that no class hides, each with a part of its owner's class name.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kKnownOwners = {{
    {"internalPool", "Pool"},
    {"idleObjects", "ObjectPool"},
    {"notEmpty", "Blocking"},
    {"parkBlocker", "Thread"},
    {"table", "Map"},
}};

// Splits "<local, possibly blocked on>, parkBlocker" into its two names.
std::vector<std::string_view> field_names(std::string_view prefix) {
  std::vector<std::string_view> names;
  while (!prefix.empty()) {
    const std::size_t end = std::min(prefix.find(',', prefix[0] == '<' ? prefix.find('>') : 0), prefix.size());
    names.push_back(trim(prefix.substr(0, end)));
    prefix = trim(prefix.substr(std::min(end + 1, prefix.size())));
  }
  return names;
}

bool is_local(std::string_view field) { return field.starts_with('<') && contains(word_of(field), "local"); }

// In "main Busy Monitor, Thread", only "main" is the object's text.
std::string_view without_root_kinds(std::string_view after) {
  constexpr std::array<std::string_view, 7> kKinds = {"Thread",     "Busy Monitor", "JNI Global", "JNI Local",
                                                      "Java Local", "Native Stack", "Unknown"};
  for (;;) {
    const auto* kind = std::find_if(kKinds.begin(), kKinds.end(), [&](auto name) { return after.ends_with(name); });
    if (kind == kKinds.end()) return after;
    after = trim(after.substr(0, after.size() - kind->size()));
    if (!after.ends_with(',')) return after;
    after.remove_suffix(1);
  }
}

// Positive when the row suggests that its field is the parent's, and negative when it is the row's own.
int direction_vote(const ObjectLabel& parent, const ObjectLabel& child, std::string_view field) {
  const auto owner_has = [&](std::string_view part) {
    return static_cast<int>(contains(parent.class_name, part)) - static_cast<int>(contains(child.class_name, part));
  };
  if (field == "<class>") return static_cast<int>(child.is_class) - static_cast<int>(parent.is_class);
  if (field.starts_with('[')) return owner_has("[");
  if (is_local(field)) return owner_has("Thread");
  for (const auto& [name, owner] : kKnownOwners) {
    if (field == name) return owner_has(owner);
  }
  return 0;
}

class ViewReader {
 public:
  ViewReader(const Table& view, Facts& facts)
      : view_(view), facts_(facts), is_overview_(view.has_column(kOverviewHeading)) {
    const std::size_t column = view.column(is_overview_ ? kOverviewHeading : "Class Name");
    std::vector<std::size_t> path;  // The rows that the next one may be below.
    for (const Row& row : view.rows()) {
      const std::string_view cell = row.cells[column < row.cells.size() ? column : 0];
      while (!path.empty() && items_[path.back()].row->depth >= row.depth) path.pop_back();
      Item item{.row = &row, .frame = parse_frame(cell)};
      if (!item.frame) item.object = parse_object(cell);
      if (item.object && item.object->address == 0) item.object.reset();
      if (!path.empty() && items_[path.back()].row->depth + 1 == row.depth) item.parent = path.back();
      path.push_back(items_.size());
      items_.push_back(item);
    }
  }

  void read() {
    is_outgoing_ = is_overview_ || fields_are_the_parents();
    for (Item& item : items_) {
      facts_.read_from(view_.file(), item.row->line);
      const Item* parent = item.parent ? &items_[*item.parent] : nullptr;
      if (item.object) read_object(item, parent);
      if (item.frame && parent != nullptr && parent->object) {
        std::vector<Frame>& stack = stacks_[*item.parent];
        item.frame_index = static_cast<int>(stack.size());
        stack.push_back(*item.frame);
      }
    }
    for (const auto& [index, stack] : stacks_) facts_.set_stack(facts_.object(*items_[index].object), stack);
  }

 private:
  struct Item {
    const Row* row = nullptr;
    std::optional<Frame> frame;
    std::optional<ObjectLabel> object;
    std::optional<std::size_t> parent;
    int frame_index = -1;
  };

  // An export does not say whether it lists incoming or outgoing references.
  bool fields_are_the_parents() const {
    std::int64_t votes = 0;
    for (const Item& item : items_) {
      if (!item.object || !item.parent || !items_[*item.parent].object) continue;
      for (const std::string_view field : field_names(item.object->before)) {
        votes += direction_vote(*items_[*item.parent].object, *item.object, field);
      }
    }
    if (votes != 0) return votes > 0;
    if (view_.has_column(kMergedPathsHeading)) return true;
    if (view_.has_totals()) return false;  // A whole level of outgoing references would include <class>.
    throw InputError(view_.file(),
                     "does not show whether its references are incoming or outgoing; export the whole tree");
  }

  void read_object(const Item& item, const Item* parent) {
    const ObjectLabel& label = *item.object;
    const Facts::Node node = facts_.object(label);
    if (parent == nullptr) {
      if (is_overview_ && label.before.empty() && item.row->depth == 0) read_thread(node, *item.row);
    } else if (parent->frame_index >= 0) {
      facts_.add_local(facts_.object(*items_[*parent->parent].object), node, parent->frame_index);
    } else if (parent->object) {
      for (const std::string_view field : field_names(label.before)) {
        add_reference(is_outgoing_ ? *parent->object : label, field, is_outgoing_ ? label : *parent->object);
      }
    }
  }

  void read_thread(Facts::Node thread, const Row& row) {
    const std::size_t name = view_.column("Name");
    if (name < row.cells.size() && row.cells[name].empty()) return;  // A copied local, without its thread.
    facts_.add_thread(thread);
    if (name < row.cells.size()) facts_.set_text(facts_.follow(thread, "name"), row.cells[name]);
  }

  void add_reference(const ObjectLabel& from, std::string_view field, const ObjectLabel& to) {
    if (from.is_class || to.is_class) return;
    const Facts::Node owner = facts_.object(from);
    const Facts::Node target = facts_.object(to);
    if (is_local(field)) {
      facts_.add_local(owner, target, -1);
    } else if (field.starts_with('[')) {
      facts_.add_element(owner, target);
    } else if (field == "internalPool" || field == "idleObjects" || field == "parkBlocker") {
      facts_.identify(facts_.follow(owner, field), target);
    } else if (is_java_name(field)) {
      facts_.add_loose_field(owner, field, target);
    }
    if (field == "host" && to.class_name == "java.lang.String" && from.class_name.ends_with("HostAndPort") &&
        !to.after.empty()) {
      facts_.set_text(target, to.after);
    }
    if (is_local(field) || field == "parkBlocker") name_thread(owner, from.after);
  }

  void name_thread(Facts::Node thread, std::string_view after) {
    facts_.add_thread(thread);
    const std::string_view name = view_.has_column(kMergedPathsHeading) ? after : without_root_kinds(after);
    if (!name.empty()) facts_.suggest_name(thread, name);
  }

  const Table& view_;
  Facts& facts_;
  bool is_overview_;
  bool is_outgoing_ = true;
  std::vector<Item> items_;
  std::map<std::size_t, std::vector<Frame>> stacks_;  // By the thread's item.
};

bool has_branches(const Table& table) {
  return std::any_of(table.rows().begin(), table.rows().end(), [](const Row& row) { return row.depth > 0; });
}

}  // namespace

bool is_view(const Table& table) {
  return table.has_column(kOverviewHeading) || table.has_column("Class Name") || table.has_column("Shallow Heap") ||
         has_branches(table);
}

bool view_has_facts(const Table& view) {
  if (view.has_column(kOverviewHeading)) return true;
  return has_branches(view) && !view.has_column("Percentage") && !view.has_column("Objects");
}

void read_view(const Table& view, Facts& facts) { ViewReader(view, facts).read(); }

}  // namespace dumpsleuth::mat
