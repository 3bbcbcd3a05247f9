#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "src/output/escape.h"
#include "src/reports/diagram.h"

// Three columns: threads that only wait, resources, and threads that hold. Every arrow joins neighbouring columns.
namespace dumpsleuth {
namespace {

constexpr double kColumnWidth = 300;
constexpr double kColumnGap = 180;
constexpr double kStraightRun = 52;  // At each end of an arrow, to keep room for labels.
constexpr double kRowGap = 30;
constexpr double kLineHeight = 19;
constexpr double kPadding = 12;
constexpr double kPortPitch = 30;

struct Rectangle {
  double x = 0;
  double y = 0;
  double height = 0;

  double middle() const { return y + height / 2; }
};

class SvgDiagram {
 public:
  explicit SvgDiagram(const Diagram& graph) : graph_(graph), frames_(graph.boxes.size()) {
    for (std::size_t index = 0; index < graph.arrows.size(); ++index) {
      const Diagram::Arrow& arrow = graph.arrows[index];
      ports_[{arrow.from, column_of(arrow.to)}].push_back(index);
      ports_[{arrow.to, column_of(arrow.from)}].push_back(index);
    }
    place_boxes();
    order_ports();
  }

  std::string write() const {
    std::string out = fmt::format(
        R"(<svg class="graph" viewBox="-2 -2 {0:.0f} {1:.0f}" style="max-width:{0:.0f}px" aria-label="Who waits for what">)",
        width_ + 4, height_ + 4);
    std::string labels;
    for (std::size_t index = 0; index < graph_.arrows.size(); ++index) arrow(index, out, labels);
    for (std::size_t index = 0; index < graph_.boxes.size(); ++index) out += box(graph_.boxes[index], frames_[index]);
    return out + labels + "</svg>\n";
  }

 private:
  std::size_t column_of(std::size_t box) const { return static_cast<std::size_t>(graph_.boxes[box].column); }

  double height_of(std::size_t box) const {
    double height = 2 * kPadding + kLineHeight * box_lines(graph_.boxes[box]).size();
    for (auto side = ports_.lower_bound({box, 0}); side != ports_.end() && side->first.first == box; ++side) {
      height = std::max(height, kPortPitch * side->second.size());
    }
    return height;
  }

  // The first resource that the box holds or, failing that, waits for. Holders' arrows come first in the graph.
  std::size_t anchor_of(std::size_t box) const {
    const auto side = ports_.find({box, 1});
    if (side == ports_.end()) return box;
    const Diagram::Arrow& first = graph_.arrows[side->second.front()];
    return first.from == box ? first.to : first.from;
  }

  void place_boxes() {
    std::array<std::vector<std::size_t>, 3> columns;
    std::array<double, 3> heights{};
    for (std::size_t box = 0; box < frames_.size(); ++box) {
      frames_[box].height = height_of(box);
      columns.at(column_of(box)).push_back(box);
      heights.at(column_of(box)) += frames_[box].height;
      height_ = std::max(height_, heights.at(column_of(box)) + kRowGap * columns.at(column_of(box)).size());
    }
    double x = 0;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      std::vector<std::size_t>& boxes = columns.at(column);
      if (boxes.empty()) continue;
      std::stable_sort(boxes.begin(), boxes.end(), [&](auto a, auto b) { return anchor_of(a) < anchor_of(b); });
      const double gap = (height_ - heights.at(column)) / boxes.size();
      double y = gap / 2;
      for (const std::size_t box : boxes) {
        frames_[box].x = x;
        frames_[box].y = y;
        y += frames_[box].height + gap;
      }
      width_ = x + kColumnWidth;
      x = width_ + kColumnGap;
    }
  }

  // Arrows leave a side in the order of their far ends, so that they do not cross needlessly.
  void order_ports() {
    for (auto& [side, arrows] : ports_) {
      const auto far_end = [&, box = side.first](std::size_t index) {
        const Diagram::Arrow& one = graph_.arrows[index];
        return frames_[one.from == box ? one.to : one.from].middle();
      };
      std::stable_sort(arrows.begin(), arrows.end(), [&](auto a, auto b) { return far_end(a) < far_end(b); });
    }
  }

  double port_y(std::size_t box, std::size_t other, std::size_t arrow) const {
    const std::vector<std::size_t>& side = ports_.at({box, column_of(other)});
    const auto rank = static_cast<double>(std::find(side.begin(), side.end(), arrow) - side.begin());
    return frames_[box].middle() + (rank - static_cast<double>(side.size() - 1) / 2) * kPortPitch;
  }

  void arrow(std::size_t index, std::string& lines, std::string& labels) const {
    constexpr double kHead = 10;
    const Diagram::Arrow& one = graph_.arrows[index];
    const bool points_right = column_of(one.from) < column_of(one.to);
    const double direction = points_right ? 1 : -1;
    const double x1 = frames_[one.from].x + (points_right ? kColumnWidth : 0);
    const double x2 = x1 + direction * (kColumnGap - kHead);
    const double y1 = port_y(one.from, one.to, index);
    const double y2 = port_y(one.to, one.from, index);
    const std::string_view look = one.in_cycle ? "arrow cycle" : "arrow";
    const double run = direction * kStraightRun;
    const double middle = x1 + direction * kColumnGap / 2;
    lines +=
        fmt::format(R"(<g class="{}"><path d="M{:.0f} {:.0f}h{}C{:.0f} {:.0f} {:.0f} {:.0f} {:.0f} {:.0f}H{:.0f}"/>)",
                    look, x1, y1, run, middle, y1, middle, y2, 2 * middle - x1 - run, y2, x2);
    lines += fmt::format(R"(<path class="head" d="M{:.0f} {:.0f}v-6l{} 6l{} 6z"/></g>)", x2, y2, direction * kHead,
                         -direction * kHead);
    labels += fmt::format(R"(<text class="{}" x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", look,
                          x1 + direction * 6, y1 - 6, points_right ? "start" : "end", markup_escaped(one.label));
  }

  static std::string box(const Diagram::Box& item, const Rectangle& frame) {
    std::string out = fmt::format(
        R"svg(<g class="box {}" transform="translate({:.0f} {:.0f})"><rect width="{}" height="{:.0f}" rx="{}"/>)svg",
        item.look, frame.x, frame.y, kColumnWidth, frame.height, item.thread ? 14 : 3);
    double y = (frame.height - kLineHeight * box_lines(item).size()) / 2 - 5;
    const auto next_line = [&](std::string_view look, std::string_view text) {
      y += kLineHeight;
      out += fmt::format(R"(<text class="{}" x="{}" y="{:.0f}">{}</text>)", look, kPadding, y, markup_escaped(text));
    };
    next_line("title", item.title);
    for (const std::string& line : item.lines) next_line("line", line);
    for (const Diagram::Gauge& gauge : item.gauges) {
      next_line("line", gauge.label);
      out += gauge_bar(gauge, y);
    }
    out += "</g>";
    return item.thread ? fmt::format(R"(<a href="#thread-{}">{}</a>)", *item.thread, out) : out;
  }

  static std::string gauge_bar(const Diagram::Gauge& gauge, double y) {
    constexpr double kBarWidth = 44;
    constexpr double kBarX = kColumnWidth - kPadding - kBarWidth;
    std::string out = fmt::format(R"(<text class="line" x="{}" y="{:.0f}" text-anchor="end">{}</text>)",
                                  gauge.full ? kBarX - 6 : kBarX + kBarWidth, y, markup_escaped(gauge.value));
    if (!gauge.full) return out;
    const auto bar = [&](std::string_view look, double share) {
      return fmt::format(R"(<path class="{}" d="M{} {:.0f}h{:.0f}"/>)", look, kBarX, y - 4, kBarWidth * share);
    };
    return out + bar("track", 1) + bar(*gauge.full >= 1 ? "level full" : "level", *gauge.full);
  }

  const Diagram& graph_;
  std::vector<Rectangle> frames_;                                                  // By box.
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> ports_;  // Arrows, by box and facing column.
  double width_ = 0;
  double height_ = 0;
};

}  // namespace

std::string svg_diagram(const Diagram& graph) { return SvgDiagram(graph).write(); }

}  // namespace dumpsleuth
