// The answers on what fills a heap, as text.
#include <fmt/core.h>

#include "src/heap/page.h"
#include "src/wording/memory_terms.h"

namespace dumpsleuth {
namespace {

std::string unless_zero(std::uint64_t number) { return number != 0 ? with_commas(number) : ""; }

std::string retained_text(const HeapPage& page, const Amount& part, const Amount& reachable) {
  const std::string native =
      part.native_bytes != 0 ? fmt::format(", and {} outside the heap", bytes_text(part.native_bytes)) : "";
  return fmt::format("{}, {} of what is reachable{}", page.amount(part.objects, part.bytes),
                     page.share(part, reachable), native);
}

void add_accumulation(HeapPage& page, const Accumulation& accumulation, const Amount& reachable) {
  const Retainer& retainer = accumulation.retainer;
  const RootPath& path = accumulation.path;
  const std::string where = path.steps.size() < 2 ? ""
                                                  : fmt::format(" ({} of {})", path.steps.back().via,
                                                                path.steps[path.steps.size() - 2].object.class_name);
  page.heading(fmt::format("Memory accumulates in {}{}", label_text(retainer.object), where));
  page.line(
      1, fmt::format("It {}retains {}:",
                     retainer.entries ? fmt::format("has {} and ", counted(*retainer.entries, "entry", "entries")) : "",
                     retained_text(page, retainer.retained, reachable)));
  for (const HistogramRow& row : accumulation.contents) {
    page.line(2, fmt::format("{}: {}", row.name, page.amount(row.total.instances, row.total.shallow_bytes)));
  }
  page.line(1, path.is_strong ? "Path from a root:" : "Path from a root, through a soft or weak reference:");
  page.path(2, path);
}

// Starts with the columns that every table of retained sizes has.
class RetainedTable {
 public:
  RetainedTable(HeapPage& page, const Amount& reachable, std::initializer_list<Table::Column> more)
      : page_(page),
        reachable_(reachable),
        table_{{{"Retained bytes", true}, {"Share", true}, {"Native bytes", true}}} {
    table_.columns.insert(table_.columns.end(), more);
  }

  void add(const Amount& retained, std::initializer_list<std::string> more) {
    table_.rows.push_back(
        {with_commas(retained.bytes), page_.share(retained, reachable_), unless_zero(retained.native_bytes)});
    table_.rows.back().insert(table_.rows.back().end(), more);
  }

  void print(std::string_view heading) {
    if (table_.rows.empty()) return;
    page_.heading(heading);
    page_.table(std::move(table_));
  }

 private:
  HeapPage& page_;
  const Amount& reachable_;
  Table table_;
};

void add_retainers(RetainedTable& table, std::span<const Retainer> retainers, const std::string& indent) {
  for (const Retainer& row : retainers) {
    table.add(row.retained, {with_commas(row.retained.objects), row.entries ? with_commas(*row.entries) : "",
                             indent + (row.via.empty() ? "" : row.via + " -> ") + label_text(row.object)});
    add_retainers(table, row.largest, indent + "  ");
  }
}

std::string entries_text(const MemoryOwner& owner) {
  return owner.entry_classes.empty() ? "" : short_class_name(owner.entry_classes.front().name);
}

std::string owner_text(const MemoryOwner& owner) {
  return keeper_name(owner.keeper) + (owner.inside ? fmt::format(" ({})", keeper_name(*owner.inside)) : "");
}

}  // namespace

std::string heap_answer_text(const Retention& answer, const AboutHeap& about, const Style& style) {
  HeapPage page(about, style);
  page.heading(fmt::format("Reachable: {}. Unreachable: {}.",
                           page.amount(answer.reachable.objects, answer.reachable.bytes),
                           page.amount(answer.garbage.objects, answer.garbage.bytes)));
  if (answer.of_target) {
    const std::string subject = answer.target ? label_text(answer.target->object) : "The target";
    page.heading(
        answer.of_target->objects == 0
            ? "The target is garbage."
            : fmt::format("{} retains {}.", subject, retained_text(page, *answer.of_target, answer.reachable)));
  }
  for (const Accumulation& accumulation : answer.accumulations) add_accumulation(page, accumulation, answer.reachable);

  RetainedTable objects(page, answer.reachable, {{"Objects", true}, {"Entries", true}, {"Retainer"}});
  add_retainers(objects, answer.objects, "");
  objects.print(answer.target ? "Largest inside it" : "Largest retainers");

  RetainedTable classes(page, answer.reachable, {{"Instances", true}, {"Shallow bytes", true}, {"Class"}});
  for (const ClassRetention& row : answer.classes) {
    classes.add(row.retained,
                {with_commas(row.reachable.instances), with_commas(row.reachable.shallow_bytes), row.name});
  }
  classes.print("By class");

  RetainedTable loaders(page, answer.reachable, {{"Classes", true}, {"Objects", true}, {"Loader"}});
  for (const LoaderRetention& row : answer.loaders) {
    loaders.add(row.retained,
                {with_commas(row.classes), with_commas(row.reachable.instances),
                 (row.loader ? label_text(*row.loader) : "the boot loader") + (row.is_stopped ? " (stopped)" : "")});
  }
  loaders.print("By class loader");
  return page.finish();
}

std::string heap_answer_text(const OwnersAnswer& answer, const AboutHeap& about, const Style& style) {
  HeapPage page(about, style);
  const MemoryAccount& account = answer.account;
  std::string title = "Strongly reachable: " + page.amount(account.live_objects, account.live_bytes);
  if (answer.earlier) title += ", from " + page.amount(answer.earlier->live_objects, answer.earlier->live_bytes);
  page.heading(title + (account.soft_bytes > 0 ? fmt::format(". Softly: {}.", bytes_text(account.soft_bytes)) : "."));
  Table table{{{"+Bytes", true},
               {"+Entries", true},
               {"Bytes", true},
               {"Share", true},
               {"Native bytes", true},
               {"Entries", true},
               {"Of"},
               {"Owner"}}};
  for (const OwnerChange& change : answer.rows) {
    const MemoryOwner& owner = change.after;
    table.rows.push_back(
        {answer.earlier ? change_text(change.more_bytes()) : "",
         answer.earlier ? change_text(static_cast<std::int64_t>(owner.entries - change.entries_before)) : "",
         with_commas(owner.bytes), page.share({.bytes = owner.bytes}, {.bytes = account.live_bytes}),
         unless_zero(owner.native_bytes), with_commas(owner.entries), entries_text(owner), owner_text(owner)});
  }
  page.table(std::move(table));
  return page.finish();
}

std::string heap_answer_text(const Waste& answer, const AboutHeap& about, const Style& style) {
  constexpr std::array<const char*, Waste::kKinds> kNames{"duplicate strings", "duplicate arrays", "empty collections",
                                                          "oversized collections"};
  HeapPage page(about, style);
  const Amount live{.bytes = answer.live_bytes};
  Amount sum;
  Table kinds{{{"Bytes", true}, {"Share", true}, {"Objects", true}, {"Waste"}}};
  for (std::size_t kind = 0; kind < Waste::kKinds; ++kind) {
    const auto [objects, bytes] = answer.totals[kind];
    sum += {objects, bytes};
    kinds.rows.push_back({with_commas(bytes), page.share({objects, bytes}, live), with_commas(objects), kNames[kind]});
  }
  page.heading(
      fmt::format("Wasted: {}, {} of what is strongly reachable.", bytes_text(sum.bytes), page.share(sum, live)));
  page.table(std::move(kinds));

  Table places{{{"Bytes", true}, {"Objects", true}, {"Waste"}, {"Example"}, {"Kept by"}}};
  for (const auto& [kind, keeper, total, example] : answer.places) {
    places.rows.push_back({with_commas(total.bytes), with_commas(total.objects), kNames[static_cast<std::size_t>(kind)],
                           fmt::format("{:#x}", example), keeper_name(keeper)});
  }
  if (!places.rows.empty()) page.heading("Where");
  page.table(std::move(places));

  Table duplicates{{{"Bytes", true}, {"Copies", true}, {"Example"}}};
  for (const auto& [example, class_name, copies, bytes] : answer.duplicates) {
    duplicates.rows.push_back({with_commas(bytes), with_commas(copies), label_text({example, class_name})});
  }
  if (!duplicates.rows.empty()) page.heading("Most copied (`heap inspect` shows a value)");
  page.table(std::move(duplicates));
  return page.finish();
}

}  // namespace dumpsleuth
