#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "analyzers/grouping.h"
#include "analyzers/java/frames.h"
#include "analyzers/judge/fingerprint.h"

// The migration of stored baselines. A `v1` fingerprint hashes the kind of finding, the types of its resources and its
// culprits' methods. Kinds and culprits have changed since, so each form that the hang may have had is tried.
namespace dumpsleuth {
namespace {

// Those that release 0.1.0 knew to be no part of the application. They must never change.
constexpr auto kFormerLibraries = std::to_array<std::string_view>({"org.apache.commons.",
                                                                   "org.apache.tomcat.",
                                                                   "org.apache.catalina.",
                                                                   "org.apache.coyote.",
                                                                   "org.apache.http.",
                                                                   "org.apache.hc.",
                                                                   "org.apache.dubbo.",
                                                                   "org.apache.ibatis.",
                                                                   "org.apache.logging.",
                                                                   "org.apache.log4j.",
                                                                   "org.apache.kafka.clients.",
                                                                   "org.springframework.",
                                                                   "org.hibernate.",
                                                                   "org.mybatis.",
                                                                   "com.baomidou.",
                                                                   "org.jooq.",
                                                                   "org.jdbi.",
                                                                   "org.aspectj.",
                                                                   "net.sf.cglib.",
                                                                   "net.bytebuddy.",
                                                                   "redis.clients.",
                                                                   "io.lettuce.",
                                                                   "org.redisson.",
                                                                   "com.zaxxer.",
                                                                   "com.alibaba.druid.",
                                                                   "com.alibaba.dubbo.",
                                                                   "com.mchange.",
                                                                   "com.mongodb.",
                                                                   "org.bson.",
                                                                   "org.postgresql.",
                                                                   "com.mysql.",
                                                                   "org.mariadb.",
                                                                   "oracle.jdbc.",
                                                                   "oracle.net.",
                                                                   "org.h2.",
                                                                   "com.microsoft.sqlserver.",
                                                                   "io.netty.",
                                                                   "org.jboss.netty.",
                                                                   "org.jboss.threads.",
                                                                   "io.grpc.",
                                                                   "io.undertow.",
                                                                   "org.xnio.",
                                                                   "org.eclipse.jetty.",
                                                                   "com.google.common.",
                                                                   "ch.qos.logback.",
                                                                   "org.slf4j.",
                                                                   "reactor.core.",
                                                                   "io.reactivex.",
                                                                   "okhttp3.",
                                                                   "okio.",
                                                                   "feign.",
                                                                   "jakarta.",
                                                                   "kotlinx.",
                                                                   "scala.concurrent.",
                                                                   "io.micrometer.",
                                                                   ".pool2.",
                                                                   ".pool.impl.",
                                                                   ".dbcp2.",
                                                                   ".dbcp.",
                                                                   ".hikari."});

// The innermost frame outside those, and for a borrower that of two more classes.
std::vector<Frame> former_calls(Stack stack, bool borrows) {
  std::vector<Frame> calls;
  for (const Frame& frame : stack) {
    const auto is_in = [&](std::string_view package) {
      return frame.class_name.find(package) != std::string_view::npos;
    };
    if (may_be_hidden(frame) || is_in("$$") || std::ranges::any_of(kFormerLibraries, is_in) ||
        has_call(calls, {{frame.class_name, ""}}))
      continue;
    calls.push_back(frame);
    if (calls.size() == (borrows ? 3 : 1)) break;
  }
  if (const std::optional<Frame> shown = innermost_shown_frame(stack); shown && calls.empty()) calls.push_back(*shown);
  return calls;
}

using Parts = std::set<std::string>;

Parts former_culprit_parts(const Scene& scene, std::span<const ThreadIndex> culprits) {
  std::map<std::string, std::vector<std::string>> common_calls;  // By the innermost.
  std::set<const Frame*> seen;
  for (const ThreadIndex index : culprits) {
    const Thread& thread = scene.threads[index];
    if (!seen.insert(thread.stack.data()).second) continue;
    std::vector<std::string> calls;
    for (const Frame& frame : former_calls(thread.stack, thread.reading.borrows_from != nullptr))
      calls.push_back(stable_method_name(frame));
    if (calls.empty()) continue;
    std::vector<std::string>& common = common_calls.try_emplace(calls.front(), calls).first->second;
    common.erase(std::ranges::mismatch(common, calls).in1, common.end());
  }
  Parts parts;
  for (const auto& [innermost, calls] : common_calls) parts.insert(fmt::format("{}", fmt::join(calls, " ")));
  return parts;
}

// Without culprits, only the first three packages of the waiters' code went in.
Parts former_waiter_parts(const Scene& scene, std::span<const ThreadIndex> waiters) {
  Parts parts;
  std::set<const Frame*> seen;
  for (const ThreadIndex index : waiters) {
    if (!seen.insert(scene.threads[index].stack.data()).second) continue;
    for (const Frame& frame : former_calls(scene.threads[index].stack, false)) {
      std::size_t end = 0;
      for (int part = 0; part < 3 && frame.class_name.find('.', end + 1) != std::string_view::npos; ++part)
        end = frame.class_name.find('.', end + 1);
      parts.emplace(frame.class_name.substr(0, end));
    }
  }
  return parts;
}

std::string former_resource_part(const Resource& resource) {
  if (resource.kind == ResourceKind::Executor || resource.kind > ResourceKind::ThreadExit) return "task";
  const bool has_own_type = resource.kind == ResourceKind::Pool || resource.kind == ResourceKind::Monitor;
  return fmt::format("{} {}", to_string(resource.kind), has_own_type ? resource.type : "");
}

// Its own kind, and those that 0.1.0 fell back on for it.
std::vector<std::string_view> former_kinds(const Finding& finding, bool has_pool) {
  if (finding.certainty() == Certainty::Proven) return {to_string(finding.kind)};
  if (!has_pool)
    return {"deadlock",      "pinned-carriers", "timed-deadlock", "leak",
            "stuck-holders", "saturation",      "contention",     "unexplained-wait"};
  return {"deadlock",    "timed-deadlock", "leak",       "stuck-creation",
          "lost-wakeup", "stuck-holders",  "saturation", "unexplained-wait"};
}

}  // namespace

std::vector<std::string> former_fingerprints(const Scene& scene, const WaitGraph& graph, const Finding& finding) {
  if (finding.roots.empty()) return {};
  const auto is_on_cycle = [&](ThreadIndex thread) {
    const Wait* wait = graph.active_wait(thread);
    return finding.cycle.empty() || wait == nullptr || std::ranges::binary_search(finding.roots, wait->resource);
  };
  Parts resources;
  for (const ResourceIndex root : finding.roots) resources.insert(former_resource_part(graph.resources[root]));
  const bool has_pool =
      std::ranges::any_of(finding.roots, [&](ResourceIndex root) { return graph.resources[root].pool != nullptr; });

  const Parts culprits = former_culprit_parts(scene, filtered(finding.culprits, is_on_cycle));
  std::vector<std::string> fingerprints;
  for (const std::string_view kind : former_kinds(finding, has_pool)) {
    // These named no culprit unless the evidence showed one, and all the others always did.
    const bool may_lack_culprits =
        kind == "leak" || kind == "saturation" || kind == "unexplained-wait" || kind == to_string(finding.kind);
    std::vector<Parts> forms;
    if (!finding.culprits.empty()) forms.push_back(culprits);
    if (may_lack_culprits && (finding.culprits.empty() || finding.certainty() == Certainty::Likely))
      forms.push_back(former_waiter_parts(scene, finding.waiters));
    // A cycle that it guessed may have been a part of this one, and without the carriers.
    const bool is_guessed_cycle =
        kind == "deadlock" && !finding.cycle.empty() && finding.certainty() == Certainty::Likely;
    for (const std::string& culprit : is_guessed_cycle ? culprits : Parts()) forms.push_back({culprit});
    for (Parts& parts : forms) {
      parts.insert(resources.begin(), resources.end());
      if (is_guessed_cycle) parts.erase("carriers ");
      fingerprints.push_back(fingerprint_from("v1", fmt::format("{}\n{}", kind, fmt::join(parts, "\n"))));
    }
  }
  return fingerprints;
}

}  // namespace dumpsleuth
