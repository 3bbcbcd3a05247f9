#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dumpsleuth::mat {

struct Row {
  std::vector<std::string> cells;  // Trimmed, and as many as the header has.
  std::size_t depth = 0;           // In a tree.
  std::size_t line = 0;
};

// A table or tree from MAT, whatever format it was exported in.
class Table {
 public:
  Table(std::string file, std::vector<std::string> header);

  // Totals and blank rows are not kept, but what they say of missing rows is. Throws InputError.
  void add(Row row);
  // Records that rows are or may be missing. `why` continues a sentence that starts with the file's name.
  void mark_partial(std::string why);
  // Call after the last row.
  void check_batch_limit();

  const std::string& file() const { return file_; }
  const std::vector<std::string>& header() const { return header_; }
  const std::vector<Row>& rows() const { return rows_; }
  const std::string& why_partial() const { return why_partial_; }  // Empty when the table is whole.
  bool has_totals() const { return has_totals_; }
  // The index of the column with that heading, or the number of columns.
  std::size_t column(std::string_view heading) const;
  bool has_column(std::string_view heading) const { return column(heading) < header_.size(); }
  std::string where(const Row& row) const;

 private:
  bool read_total(const Row& row);

  std::string file_;
  std::vector<std::string> header_;
  std::vector<Row> rows_;
  std::string why_partial_;
  bool has_totals_ = false;
};

// Whether these could be the first two rows of an export. `next` is empty when there is no second row.
bool starts_export(const std::vector<std::string>& header, const std::vector<std::string>& next);

// One way of exporting tables.
struct TableFormat {
  bool (*recognises)(std::string_view text);
  std::vector<Table> (*read)(const std::string& file, std::string_view text);
};

extern const TableFormat kHtmlFormat;
extern const TableFormat kTextFormat;
extern const TableFormat kCsvFormat;

inline constexpr std::size_t kTitleLines = 20;  // A header is looked for in this many lines at the top.
// The lines that a header is looked for in.
std::string_view head_of(std::string_view text);

}  // namespace dumpsleuth::mat
