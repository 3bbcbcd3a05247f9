#include "src/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <map>
#include <memory>
#include <new>
#include <optional>

#include "src/commands/analyze.h"
#include "src/commands/batch.h"
#include "src/commands/capture.h"
#include "src/commands/extract.h"
#include "src/commands/heap.h"
#include "src/commands/mat_queries.h"
#include "src/commands/threads.h"
#include "src/commands/watch.h"
#include "src/exit_status.h"
#include "src/output/output.h"
#include "src/output/signals.h"

namespace dumpsleuth {
namespace {

// A command being declared: its options, which `run` gets once the whole line has parsed.
template <typename Options>
struct Command {
  CLI::App& app;
  Options& options;
};

class CommandLine {
 public:
  CommandLine() {
    root_.set_version_flag("--version", "dumpsleuth " DUMPSLEUTH_VERSION, "Print the version and exit");
    root_.require_subcommand(0, 1);
    root_.get_formatter()->column_width(32);
    root_.footer(
        "Examples:\n"
        "  dumpsleuth capture 4711\n"
        "  dumpsleuth analyze jstack.txt heap.hprof\n"
        "  dumpsleuth batch incidents/\n"
        "  dumpsleuth analyze --help\n\n"
        "Exit status: 0 no findings at or above --fail-on, 1 findings, 2 usage error or unusable input.");
  }

  CLI::App& root() { return root_; }

  // `examples` are whole command lines.
  template <typename Options>
  Command<Options> add(CLI::App& parent, const std::string& name, const std::string& description,
                       int (*job)(const Options&), const std::vector<std::string>& examples) {
    auto options = std::make_shared<Options>();
    CLI::App& app = *parent.add_subcommand(name, description);
    app.footer("Examples:\n  " + CLI::detail::join(examples, "\n  "));
    app.callback([this, job, options] { status_ = job(*options); });
    return {app, *options};
  }

  // CLI11 would take an argument such as "[a,b]" for a list.
  void keep_words_after_dashes(const CLI::App& command, std::vector<std::string>& words) {
    verbatim_[command.get_name()] = &words;
  }

  int run(int argc, const char* const* argv) {
    if (const auto kept = verbatim_.find(argc > 1 ? argv[1] : ""); kept != verbatim_.end()) {
      const auto* dashes = std::find(argv, argv + argc, std::string_view("--"));
      if (dashes != argv + argc) kept->second->assign(dashes + 1, argv + argc);
      argc = static_cast<int>(dashes - argv);
    }
    try {
      root_.parse(argc, argv);
      if (status_) return *status_;
      print_diagnostic(fmt::format("a command is required; see '{} --help'", chosen_command()));
    } catch (const CLI::CallForVersion& version) {
      Output().write(fmt::format("{}\n", version.what()));
      return kExitClean;
    } catch (const CLI::Success&) {
      Output().write(root_.help());
      return kExitClean;
    } catch (const CLI::ExtrasError&) {
      print_diagnostic(
          fmt::format("unexpected '{}'; see '{} --help'", root_.remaining(true).front(), chosen_command()));
    } catch (const CLI::ParseError& error) {
      print_diagnostic(fmt::format("{}; see '{} --help'", error.what(), chosen_command()));
    }
    return kExitUnusable;
  }

 private:
  std::string chosen_command() const {
    std::string words = root_.get_name();
    for (auto chosen = root_.get_subcommands(); !chosen.empty(); chosen = chosen.front()->get_subcommands()) {
      words += " " + chosen.front()->get_name();
    }
    return words;
  }

  CLI::App root_{"Proves why a JVM hangs, from its thread dumps and heap.", "dumpsleuth"};
  std::map<std::string, std::vector<std::string>*> verbatim_;
  std::optional<int> status_;
};

// An option that takes one of a few words. The first is the default.
template <typename Enum>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Enum& value, const std::string& description,
                        const std::vector<std::pair<std::string, Enum>>& choices) {
  value = choices.front().second;
  const std::string words = CLI::detail::join(
      choices, [](const auto& choice) { return choice.first; }, "|");
  const auto choose = [=, &value](const std::string& word) {
    const auto chosen =
        std::find_if(choices.begin(), choices.end(), [&](auto& choice) { return choice.first == word; });
    if (chosen == choices.end()) throw CLI::ValidationError(name, fmt::format("'{}' is not one of {}", word, words));
    value = chosen->second;
  };
  const std::string help = fmt::format("{} (default: {})", description, choices.front().first);
  return app.add_option_function<std::string>(name, choose, help)->type_name(words);
}

void add_output(CLI::App& app, std::string& path) {
  app.add_option("-o,--output", path, "Write to this file instead of standard output")->type_name("FILE");
}

void add_fail_on(CLI::App& app, FailOn& fail_on) {
  add_choice(app, "--fail-on", fail_on, "The least severity that gives exit status 1",
             {{"error", FailOn::Error}, {"warning", FailOn::Warning}, {"never", FailOn::Never}});
}

void declare_analyze(CommandLine& line) {
  auto [app, options] = line.add(line.root(), "analyze", "Say why one JVM hangs, with the proof", run_analyze,
                                 {"dumpsleuth analyze jstack.txt heap.hprof", "jstack -l PID | dumpsleuth analyze -",
                                  "dumpsleuth analyze bundle.zip --format html -o report.html"});
  app.add_option("FILE", options.files, "Thread dumps and a heap (hprof, heap.json or MAT exports), or their folder")
      ->required()
      ->type_name("");
  add_choice(app, "--format", options.format, "The form of the report",
             {{"text", text_report},
              {"json", json_report},
              {"markdown", markdown_report},
              {"html", html_report},
              {"dot", dot_report}});
  add_output(app, options.output);
  add_fail_on(app, options.fail_on);
  app.add_flag("-v,--verbose", options.verbose, "List every thread, pool and finding");
}

#ifdef __linux__
template <typename Seconds>
void add_seconds(CLI::App& app, const std::string& name, Seconds& value, const std::string& description) {
  const auto check = [](const std::string& text) {
    double seconds = 0;
    const bool fits = CLI::detail::lexical_cast(text, seconds) && seconds >= 0.1 && seconds <= 1e6;
    return fits ? std::string() : fmt::format("'{}' is not a number of seconds from 0.1 to 1000000", text);
  };
  app.add_option(name, value, description)->type_name("SECONDS")->check(check);
}

void declare_capture(CommandLine& line) {
  auto [app, options] =
      line.add(line.root(), "capture", "Collect evidence from a running JVM, and say why it hangs", run_capture,
               {"dumpsleuth capture", "dumpsleuth capture 4711", "dumpsleuth capture shop.jar --heap -o incident"});
  app.add_option("JVM", options.jvm, "A pid, or part of a main class or jar; without it, list the JVMs")->type_name("");
  app.add_option("-o,--output", options.folder, "A new folder (default: dumpsleuth-PID-DATE-TIME)")->type_name("DIR");
  app.add_option("--dumps", options.dumps, "Thread dumps to take (default: 4, or until a deadlock is proven)")
      ->type_name("N")
      ->check(CLI::Range(1, 98).description(""));
  add_seconds(app, "--interval", options.interval_seconds, "The time between dumps (default: 10)");
  add_seconds(app, "--timeout", options.timeout_seconds, "How long the JVM may take to answer (default: 20)");
  app.add_flag("--heap", options.heap, "Also take a heap, which pauses the JVM, and reduce it to heap.json");
  app.add_flag("--keep-heap", options.keep_heap, "The same, and keep heap.hprof, which has secrets");
  app.add_option("--heap-dir", options.heap_folder, "Where the JVM writes the heap, as it sees the path")
      ->type_name("DIR");
  add_fail_on(app, options.analysis.fail_on);
  app.add_flag("-v,--verbose", options.analysis.verbose, "List every thread, pool and finding");
}

void declare_watch(CommandLine& line) {
  auto [app, options] =
      line.add(line.root(), "watch", "Run the build or test after --; if it hangs, say why and end it", run_watch,
               {"dumpsleuth watch -- mvn verify", "dumpsleuth watch --timeout 900 -o hangs -- ./gradlew test"});
  line.keep_words_after_dashes(app, options.command);
  app.add_option("-o,--output", options.folder, "Where to make a folder for each JVM (default: here)")
      ->type_name("DIR");
  add_seconds(app, "--timeout", options.timeout_seconds, "End the command after this long (default: never)");
  add_seconds(app, "--interval", options.interval_seconds, "The time between looks at a quiet command (default: 10)");
}
#endif

void declare_extract(CommandLine& line) {
  auto [app, options] = line.add(
      line.root(), "extract", "Reduce a heap to a small heap.json that is safe to share", run_extract,
      {"dumpsleuth extract heap.hprof -o heap.json", "dumpsleuth extract jstack.txt heap.hprof.gz -o heap.json"});
  app.add_option("FILE", options.files, "An hprof or MAT exports, and any thread dumps")->required()->type_name("");
  add_output(app, options.output);
}

void declare_batch(CommandLine& line) {
  auto [app, options] = line.add(line.root(), "batch", "Triage many incidents, and group them by cause", run_batch,
                                 {"dumpsleuth batch incidents/", "dumpsleuth batch dumps/ --format html -o index.html",
                                  "dumpsleuth batch dumps/ --baseline known.json --format junit -o hangs.xml"});
  app.add_option("PATH", options.paths, "Folders, archives, dumps and earlier JSON reports")->required()->type_name("");
  add_choice(app, "--format", options.format, "The form of the summary",
             {{"text", batch_text},
              {"json", batch_json},
              {"markdown", batch_markdown},
              {"html", batch_html},
              {"junit", batch_junit}});
  add_output(app, options.output);
  add_fail_on(app, options.fail_on);
  app.add_option("--baseline", options.baseline, "Fail only on findings that are not in this file")->type_name("FILE");
  app.add_option("--write-baseline", options.new_baseline, "Accept all findings, and save them as a baseline")
      ->type_name("FILE");
  app.add_option("-j,--jobs", options.jobs, "How many files to work on at once (default: one per core)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  app.add_flag("-v,--verbose", options.verbose, "List every incident and file");
}

void declare_threads(CommandLine& line) {
  auto [app, options] =
      line.add(line.root(), "threads", "Group threads by stack and show contended locks", run_threads,
               {"dumpsleuth threads jstack.txt", "dumpsleuth threads jstack.txt --state BLOCKED --frame 'com\\.shop'",
                "dumpsleuth threads dump-*.txt --format folded | flamegraph.pl > threads.svg"});
  app.add_option("FILE", options.files, "Thread dumps in any dialect; - is standard input")->required();
  add_choice(app, "--format", options.format, "Output format",
             {{"text", ThreadsFormat::Text}, {"json", ThreadsFormat::Json}, {"folded", ThreadsFormat::Folded}});
  add_output(app, options.output);
  app.add_option("--name", options.patterns.name, "Only threads whose name contains a match")->type_name("REGEX");
  app.add_option("--frame", options.patterns.frame, "Only threads with a frame that contains a match")
      ->type_name("REGEX");
  app.add_option("--state", options.patterns.state, "Only threads in a matching state: BLOCKED|WAITING")
      ->type_name("REGEX");
  app.add_flag("--idle", options.idle, "List idle threads too, as --name and --frame do");
  app.add_option("--dump", options.dump, "Only the Nth dump of several")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
}

// Adds what all `heap` commands take. `limit` says what --limit counts.
Command<HeapOptions> with_heap_options(Command<HeapOptions> command, const std::string& limit) {
  auto [app, options] = command;
  app.add_option("HEAP", options.file, "An hprof or a heap.json")->required()->type_name("");
  app.add_option("-n,--limit", options.limit, limit + "; 0 for all")
      ->type_name("N")
      ->check(CLI::Range(0, 1 << 30).description(""));
  add_choice(app, "--format", options.format, "The form of the answer",
             {{"text", HeapFormat::Text}, {"json", HeapFormat::Json}});
  add_output(app, options.output);
  return command;
}

Command<HeapOptions> with_target(Command<HeapOptions> command) {
  command.app
      .add_option("TARGET", command.options.target, "An address as jstack or MAT print it, a class, or a thread's name")
      ->required()
      ->type_name("");
  return command;
}

void declare_heap(CommandLine& line) {
  CLI::App& heap = *line.root().add_subcommand("heap", "Look inside a heap, and find what fills it");
  heap.require_subcommand(0, 1);
  heap.footer("Examples:\n  dumpsleuth heap retained heap.hprof\n  dumpsleuth heap inspect heap.hprof 0xfff720c8");

  const auto histogram = with_heap_options(
      line.add(heap, "histogram", "Count instances and bytes by class, or what grew", run_heap_histogram,
               {"dumpsleuth heap histogram heap.hprof --filter '^redis'",
                "dumpsleuth heap histogram before.hprof after.hprof"}),
      "Classes to list (default: 25, and all in JSON)");
  histogram.app.add_option("LATER", histogram.options.later_file, "A later heap of the same program")->type_name("");
  histogram.app.add_option("--filter", histogram.options.filter, "Only classes whose name has a match")
      ->type_name("REGEX");

  const auto inspect = with_target(with_heap_options(
      line.add(
          heap, "inspect", "Show an object's fields, or a thread's frames and locals", run_heap_inspect,
          {"dumpsleuth heap inspect heap.hprof 0xfff720c8", "dumpsleuth heap inspect heap.hprof JedisPool --depth 3",
           "dumpsleuth heap inspect heap.hprof http-nio-8080-exec-1"}),
      "Instances, and elements of each collection, to show (default: 10)"));
  inspect.app.add_option("-d,--depth", inspect.options.depth, "Levels of fields to show (default: 2)")
      ->type_name("N")
      ->check(CLI::Range(1, 100).description(""));
  inspect.app.add_flag("--show-secrets", inspect.options.show_secrets, "Show passwords, and the content of buffers");

  with_target(with_heap_options(line.add(heap, "referrers", "List what points at an object", run_heap_referrers,
                                         {"dumpsleuth heap referrers heap.hprof 0xfff720c8"}),
                                "Instances, and referrers of one kind, to list (default: 5)"));
  with_target(with_heap_options(line.add(heap, "path", "Find the shortest strong paths from GC roots", run_heap_path,
                                         {"dumpsleuth heap path heap.hprof 0xfff720c8"}),
                                "Paths to list (default: 3)"));

  const auto retained = with_heap_options(
      line.add(heap, "retained", "Find where memory accumulates, or what a target keeps", run_heap_retained,
               {"dumpsleuth heap retained java_pid4711.hprof", "dumpsleuth heap retained heap.hprof 0xfff720c8",
                "dumpsleuth heap retained heap.hprof --by owner",
                "dumpsleuth heap retained before.hprof --compare after.hprof"}),
      "Rows of each table (default: 10)");
  retained.app.add_option("TARGET", retained.options.target, "An address, a class or a thread to look inside")
      ->type_name("");
  add_choice(retained.app, "--by", retained.options.grouping, "What to list",
             {{"object", Grouping::ByObject},
              {"owner", Grouping::ByOwner},
              {"loader", Grouping::ByLoader},
              {"thread", Grouping::ByThread}});
  retained.app
      .add_option("--compare", retained.options.other_file,
                  "Another heap of the same program: list the owners that grew")
      ->type_name("HEAP");
  with_heap_options(line.add(heap, "waste", "Find duplicate strings and arrays, and empty or oversized collections",
                             run_heap_waste, {"dumpsleuth heap waste heap.hprof"}),
                    "Places and duplicates to list (default: 10)");
}

void declare_mat_queries(CommandLine& line) {
  auto [app, options] =
      line.add(line.root(), "mat-queries", "Print the queries that get a proof from Eclipse MAT", run_mat_queries,
               {"dumpsleuth mat-queries",
                "dumpsleuth mat-queries --library jedis3 --holder-class com.acme.Pipeline --holder-field open"});
  std::vector<std::pair<std::string, const MatRecipe*>> libraries = {{"all", nullptr}};
  for (const MatRecipe& library : mat::recipes()) libraries.emplace_back(library.name, &library);
  add_choice(app, "--library", options.library, "The kind of pool", libraries);
  app.add_option("--holder-class", options.holder.class_name, "The class that keeps borrowed connections")
      ->type_name("CLASS");
  app.add_option("--holder-field", options.holder.field, "Its map of those connections")->type_name("FIELD");
  app.add_option("--heap", options.heap, "The heap dump, for the batch commands (default: heap.hprof)")
      ->type_name("FILE");
  add_output(app, options.output);
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  handle_signals();
  try {
    CommandLine line;
#ifdef __linux__
    declare_capture(line);
    declare_watch(line);
#endif
    declare_analyze(line);
    declare_extract(line);
    declare_batch(line);
    declare_threads(line);
    declare_heap(line);
    declare_mat_queries(line);
    return line.run(argc, argv);
  } catch (const std::bad_alloc&) {
    print_diagnostic("out of memory");
  } catch (const std::exception& error) {
    print_diagnostic(error.what());
  }
  return kExitUnusable;
}

}  // namespace dumpsleuth
