#include "src/commands/mat_queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "parsers/mat/cell.h"
#include "src/exit_status.h"
#include "src/output/escape.h"
#include "src/output/output.h"

namespace dumpsleuth {
namespace {

// One file to export. Its query may depend on the library.
struct ExportStep {
  struct Variant {
    std::vector<std::string_view> libraries;
    std::string query;
  };
  std::string_view name;
  std::string_view purpose;
  std::vector<Variant> variants;

  void add(std::string_view library, std::string query) {
    auto same = std::find_if(variants.begin(), variants.end(), [&](const Variant& v) { return v.query == query; });
    if (same == variants.end()) same = variants.insert(same, {.query = std::move(query)});
    same->libraries.push_back(library);
  }
};

void check_dotted_name(std::string_view option, std::string_view name) {
  std::string joined(name);
  std::replace(joined.begin(), joined.end(), '.', '_');
  if (!mat::is_java_name(joined)) throw std::invalid_argument(fmt::format("{}: '{}' is not a Java name", option, name));
}

std::vector<ExportStep> export_steps(const MatQueriesOptions& options) {
  std::vector<ExportStep> steps = {
      {"pools", "each pool's lock, size and timeout"},
      {"loans", "the connections that each holder has"},
      {"holders", "the thread that has each holder"},
      {"threads", "what each thread waits for, in case objects moved after the thread dump"}};
  for (const MatRecipe& library : mat::recipes()) {
    if (options.library != nullptr && options.library != &library) continue;
    steps[0].add(library.name, mat::pools_query(library));
    steps[1].add(library.name, mat::loans_query(library, options.holder));
    steps[2].add(library.name, mat::holders_query(options.holder));
    steps[3].add(library.name, mat::waits_query());
  }
  return steps;
}

std::string introduction(const MatQueriesOptions& options) {
  std::string text = "Four exports from Eclipse Memory Analyzer (MAT), with a thread dump, prove a pool deadlock.\n";
  if (options.library == nullptr) {
    text += "\nWhere a step has several queries, run the one for your library, or choose it with --library:\n";
    for (const MatRecipe& library : mat::recipes()) {
      text += fmt::format("  {:<16}{}\n", library.name, library.description);
    }
  }
  const mat::Holder placeholders;
  if (options.holder.class_name == placeholders.class_name || options.holder.field == placeholders.field) {
    text += fmt::format(
        "\nThe holder is the object that keeps borrowed connections in a map; look for its class in the waiting\n"
        "threads' stacks. Replace {} and {}, or give --holder-class and --holder-field.\n"
        "For Jedis's own pipeline they are redis.clients.jedis.ClusterPipeline and connections.\n",
        placeholders.class_name, placeholders.field);
  }
  return text;
}

std::string window_steps(const std::vector<ExportStep>& steps) {
  std::string text =
      "\nIN MAT'S WINDOW\n\n"
      "Open the heap dump and press the OQL button. For each step, paste the query, run it with F5, and choose\n"
      "Export to CSV from the toolbar. Set no filter, and do not copy the rows: a copy has only those on screen.\n";
  for (const ExportStep& step : steps) {
    text += fmt::format("\n{}.csv: {}\n", step.name, step.purpose);
    for (const ExportStep::Variant& variant : step.variants) {
      if (step.variants.size() > 1) text += fmt::format("\n  For {}:", fmt::join(variant.libraries, ", "));
      text += fmt::format("\n    {}\n", variant.query);
    }
  }
  return text + "\nThen:\n\n    dumpsleuth analyze jstack.txt pools.csv loans.csv holders.csv threads.csv\n";
}

std::string batch_steps(const std::vector<ExportStep>& steps, const std::string& heap) {
  const std::string path = heap.starts_with('-') ? "./" + heap : heap;
  const std::size_t dot = path.rfind('.');
  const bool has_extension = dot != std::string::npos && path.find('/', dot) == std::string::npos;
  const std::string report = path.substr(0, has_extension ? dot : path.size()) + "_Query.zip";
  std::string text = "\nIN BATCH MODE\n\nWithout -limit, MAT stops at 500 rows and does not say so.\n\n";
  for (const ExportStep& step : steps) {
    for (const ExportStep::Variant& variant : step.variants) {
      if (step.variants.size() > 1) text += fmt::format("    # For {}\n", fmt::join(variant.libraries, ", "));
      text += fmt::format("    ParseHeapDump.sh {} {} -format=csv -limit=1000000 org.eclipse.mat.api:query\n",
                          shell_quoted(path), shell_quoted(fmt::format("-command=oql \"{}\"", variant.query)));
    }
    text += fmt::format("    mv {} {}.zip\n\n", shell_quoted(report), step.name);
  }
  return text + "    dumpsleuth analyze jstack.txt pools.zip loans.zip holders.zip threads.zip\n";
}

}  // namespace

std::string mat_queries_text(const MatQueriesOptions& options) {
  check_dotted_name("--holder-class", options.holder.class_name);
  check_dotted_name("--holder-field", options.holder.field);
  const std::vector<ExportStep> steps = export_steps(options);
  return introduction(options) + window_steps(steps) + batch_steps(steps, options.heap);
}

int run_mat_queries(const MatQueriesOptions& options) {
  Output(options.output).write(mat_queries_text(options));
  return kExitClean;
}

}  // namespace dumpsleuth
