#include "src/reports/memory_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "src/output/escape.h"
#include "src/output/html.h"
#include "src/wording/memory_owner.h"
#include "src/wording/memory_terms.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kPicturedOwners = 6;

struct Slice {
  std::string label;
  std::string content;
  std::uint64_t bytes = 0;
  std::string_view look;
};

std::vector<Slice> owner_slices(const MemoryDiagnosis& memory, std::uint64_t MemoryOwner::*size, std::uint64_t live) {
  std::vector<MemoryOwner> owners = memory.account->owners;
  std::ranges::stable_sort(owners, std::greater(), size);
  std::vector<Slice> slices;
  std::uint64_t rest = live;
  for (const MemoryOwner& owner : owners) {
    const bool is_blamed = memory.trouble && memory.trouble->owner && memory.trouble->owner->keeper == owner.keeper;
    if (!is_blamed && (slices.size() >= kPicturedOwners || owner.*size * 100 < live)) continue;
    slices.push_back({owner_name(owner), pile_text(owner), owner.*size, is_blamed ? "error" : "resource"});
    rest -= std::min(rest, owner.*size);
  }
  slices.push_back({"Everything else that is alive", "", rest, "idle"});
  return slices;
}

std::string picture_of(std::string_view title, std::vector<Slice> slices, std::optional<std::uint64_t> limit) {
  std::uint64_t taken = 0;
  for (const Slice& slice : slices) taken += slice.bytes;
  const std::uint64_t whole = std::max(taken, limit.value_or(0));
  slices.push_back({"Free, or garbage", "", whole - taken, "free"});
  std::erase_if(slices, [](const Slice& slice) { return slice.bytes == 0; });

  const auto percent = [&](const Slice& slice) {
    return 100 * static_cast<double>(slice.bytes) / static_cast<double>(whole);
  };
  std::string bar = R"(<div class="heap">)";
  Table table{{{"Kept by"}, {"Content"}, {"Size", true}, {"Share", true}}};
  for (const Slice& slice : slices) {
    constexpr double kRoomForLabel = 9;
    bar += fmt::format(R"(<i class="{}" title="{}: {}" style="width:{:.2f}%">{}</i>)", slice.look,
                       markup_escaped(slice.label), bytes_text(slice.bytes), percent(slice),
                       percent(slice) >= kRoomForLabel ? element("b", slice.label) + bytes_text(slice.bytes) : "");
    table.rows.push_back({slice.label, slice.content, bytes_text(slice.bytes), share_text(slice.bytes, whole)});
  }
  return element("h2", limit ? fmt::format("{} (limit {})", title, bytes_text(*limit)) : std::string(title)) + bar +
         "</div>\n" + html_table(table, [&](std::size_t row) {
           return fmt::format(R"(<span class="bar"><i class="{}" style="width:{:.1f}%"></i></span>)", slices[row].look,
                              percent(slices[row]));
         });
}

}  // namespace

std::string memory_picture(const MemoryDiagnosis& memory) {
  if (!memory.account) return {};
  const MemoryAccount& account = *memory.account;
  std::string html;
  if (memory.trouble && memory.trouble->kind == MemoryTrouble::Kind::DirectMemory) {
    html = picture_of("What fills direct memory",
                      owner_slices(memory, &MemoryOwner::native_bytes, account.live_native_bytes),
                      account.gauges.max_direct_bytes);
  }
  std::vector<Slice> slices = owner_slices(memory, &MemoryOwner::bytes, account.live_bytes);
  const bool is_finalizers = memory.trouble && memory.trouble->kind == MemoryTrouble::Kind::Finalizer;
  slices.insert(is_finalizers ? slices.begin() : slices.end(),
                {"Waiting to be finalized", "", account.finalizable_bytes, is_finalizers ? "error" : "warning"});
  slices.push_back({"Soft references", "freed when memory is short", account.soft_bytes, "healthy"});
  return html + picture_of("What fills the heap", std::move(slices), account.gauges.max_bytes);
}

}  // namespace dumpsleuth
