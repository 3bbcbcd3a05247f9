#include "src/capture/jvm.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include "parsers/threads/scan.h"
#include "src/capture/clock.h"
#include "src/capture/errors.h"

namespace dumpsleuth::capture {
namespace {

using threads::contains;

constexpr std::string_view kNul("\0", 1);

std::string_view last_part(std::string_view text, char separator) { return text.substr(text.rfind(separator) + 1); }

// The first argument of `java` that is neither an option nor an option's value.
std::string main_argument(const std::vector<std::string>& words) {
  constexpr std::array<std::string_view, 5> kTakeValue = {"-cp", "-classpath", "-p", "--class-path", "--module-path"};
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    const bool takes_value = std::find(kTakeValue.begin(), kTakeValue.end(), word) != kTakeValue.end() ||
                             (word.starts_with("--add-") && !contains(word, "="));
    if (word.starts_with('@')) break;  // The main class may be in that file, and what follows its arguments.
    if (!word.starts_with('-')) return word;
    if (takes_value) ++index;
  }
  return {};
}

std::string in_lower_case(std::string text) {
  std::transform(text.begin(), text.end(), text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

Jvm jvm_with_pid(const std::string& digits) {
  std::string_view rest = digits;
  const std::vector<std::string> group = Process(threads::take_integer<pid_t>(rest).value_or(0)).status("Tgid");
  if (group.empty()) throw CaptureError(fmt::format("there is no process {}; `dumpsleuth capture` lists JVMs", digits));
  const Process process(std::stoi(group.front()));  // `top -H` shows the ids of threads.
  // The launcher takes a moment to load the JVM.
  const auto is_launching = [&] { return process.is_alive() && process.uptime_seconds() < 2; };
  for (;; std::this_thread::sleep_for(Seconds(0.02))) {
    if (std::optional<Jvm> jvm = Jvm::in(process.pid())) return std::move(*jvm);
    if (process.read("comm") != "java\n" || !is_launching()) break;
  }
  if (!process.is_alive()) throw CaptureError(fmt::format("process {} has ended", digits));
  throw CaptureError(fmt::format("process {} is not a JVM{}; `dumpsleuth capture` lists those that are", digits,
                                 process.read("maps").empty() ? ", or is another user's" : ""));
}

}  // namespace

Jvm::Jvm(Process process, std::string_view maps)
    : process_(std::move(process)),
      account_(process_.account()),
      is_readable_(!process_.read_link("root").empty()),
      is_openj9_(contains(maps, "/libj9vm")) {
  // A JVM that monitors others has their files mapped too.
  const std::string own_file = fmt::format("/{}", process_.own_id());
  while (threads::skip_past(maps, "/hsperfdata_")) {
    const std::string_view path = threads::before(maps, "\n");
    if (path.ends_with(own_file)) perf_data_file_ = fmt::format("hsperfdata_{}", path);
  }
}

std::optional<Jvm> Jvm::in(pid_t pid) {
  Process process(pid);
  if (::geteuid() == 0 && process.read_link("root").empty()) process.read_as_its_user();
  const std::string maps = process.read("maps");
  const bool is_jvm =
      maps.empty() ? process.read("comm") == "java\n" && process.is_alive() : contains(maps, "/libjvm.so");
  return is_jvm ? std::optional(Jvm(std::move(process), maps)) : std::nullopt;
}

std::string Jvm::name() const {
  std::string main(threads::first_word(perf_data().text("sun.rt.javaCommand")));
  const std::string program(threads::before(process_.read("comm"), "\n"));
  if (main.empty() && program == "java") main = main_argument(split(process_.read("cmdline"), kNul));
  return main.empty() ? program : std::string(last_part(main, '/'));
}

PerfData Jvm::perf_data() const {
  if (perf_data_file_.empty()) return {};
  const FileDescriptor file(::openat(process_.open_own_folder("/tmp").number(), perf_data_file_.c_str(),
                                     O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  constexpr off_t kLargest = 4 << 20;  // Twice what -XX:PerfDataMemorySize allows.
  struct stat status {};
  const bool is_its_own =
      ::fstat(file.number(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == account_.user;
  return is_its_own && status.st_size <= kLargest ? PerfData::from_memory(read_all(file)) : PerfData();
}

bool Jvm::has_option(std::string_view option) const {
  const PerfData perf = perf_data();
  // The counters know of options from files and the environment, but may be off or cut short.
  const std::string all = fmt::format("{} {} {} {}", perf.text("java.rt.vmArgs"), perf.text("java.rt.vmFlags"),
                                      process_.read("cmdline"), process_.read("environ"));
  return contains(all, option);
}

void Jvm::check_attachable() const {
  if (!is_readable_) {
    throw CaptureError(
        fmt::format("JVM {} is closed to us; run as its user (uid {}) or as root, and in a container add SYS_PTRACE",
                    pid(), account_.user));
  }
  if (is_openj9_) {
    throw CaptureError(fmt::format("JVM {0} is OpenJ9; run `kill -3 {0}`, and analyze the javacore it writes", pid()));
  }
  const std::string capabilities(perf_data().text("sun.rt.jvmCapabilities"));
  if (capabilities.empty() ? has_option("+DisableAttachMechanism") : capabilities.starts_with('0')) {
    throw CaptureError(fmt::format(
        "JVM {} runs with -XX:+DisableAttachMechanism; {}", pid(),
        handles_sigquit() ? "`kill -3` prints a thread dump to its output, for analyze" : "restart it without that"));
  }
}

bool Jvm::handles_sigquit() const {
  if (!process_.catches(SIGQUIT)) return false;
  // The handler may be that of a program which embeds a JVM and means to quit.
  bool names_its_threads = false;
  for (const std::string& task : process_.tasks()) {
    const std::string name = process_.read(task + "/comm");
    if (name == "Signal Dispatch\n") return true;
    names_its_threads = names_its_threads || name == "VM Thread\n";
  }
  if (names_its_threads || has_option("-Xrs") || has_option("+ReduceSignalUsage")) return false;
  // Older JVMs leave their threads unnamed.
  if (!perf_data_file_.empty()) return perf_data().number("sun.rt.createVmEndTime") > 0U;
  return !may_be_starting() && last_part(process_.read_link("exe"), '/').starts_with("java");
}

std::vector<Jvm> all_jvms() {
  std::vector<Jvm> jvms;
  for (const pid_t pid : all_pids()) {
    if (std::optional<Jvm> jvm = Jvm::in(pid)) jvms.push_back(std::move(*jvm));
  }
  return jvms;
}

Jvm find_jvm(const std::string& pid_or_name) {
  if (std::all_of(pid_or_name.begin(), pid_or_name.end(), threads::is_digit)) return jvm_with_pid(pid_or_name);
  std::vector<Jvm> matches;
  std::vector<std::string> labels;
  for (Jvm& jvm : all_jvms()) {
    const std::string name = jvm.name();
    if (!contains(in_lower_case(name), in_lower_case(pid_or_name))) continue;
    labels.push_back(fmt::format("{} ({})", jvm.pid(), name));
    matches.push_back(std::move(jvm));
  }
  if (matches.size() == 1) return std::move(matches.front());
  if (matches.empty()) {
    throw CaptureError(fmt::format("no JVM has '{}' in its name; `dumpsleuth capture` lists them", pid_or_name));
  }
  throw CaptureError(fmt::format("several JVMs match '{}'; give one pid: {}", pid_or_name, fmt::join(labels, ", ")));
}

}  // namespace dumpsleuth::capture
