// Reads a sparse matrix in the Matrix Market coordinate format. Symmetric ones are filled in.
#pragma once

#include <cctype>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <system_error>

#include "coo.hpp"
#include "program.hpp"

namespace sparse {

/// A file's lines as lower-case fields. Spaces, tabs, commas and semicolons all separate them.
class field_reader {
 public:
  explicit field_reader(const std::string& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  }

  /// The next line that has a field, or none at the end.
  const std::vector<std::string>& next() {
    fields_.clear();
    for (std::string text; fields_.empty() && std::getline(file_, text);) {
      if (++line_ == 1 && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
      for (char& c : text)
        c = c == ',' || c == ';' ? ' ' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
      std::istringstream words(text);
      fields_.assign(std::istream_iterator<std::string>(words), {});
    }
    if (file_.bad()) throw std::system_error(errno, std::generic_category(), "cannot read " + path_);
    return fields_;
  }

  const std::vector<std::string>& next_data() {
    while (!next().empty() && fields_[0][0] == '%') continue;
    return fields_;
  }

  template <class T>
  T number(std::size_t field, const char* meaning) const {
    const auto value = sample::parse<T>(fields_[field]);
    if (!value) fail("'" + fields_[field].substr(0, 40) + "' is not " + meaning);
    return *value;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::invalid_argument(path_ + ", line " + std::to_string(std::max<std::size_t>(line_, 1)) + ": " +
                                cause);
  }

 private:
  std::string path_;
  std::ifstream file_;
  std::size_t line_ = 0;
  std::vector<std::string> fields_;
};

struct banner {
  bool has_values;
  double mirror;  // what an entry's mirror image is a multiple of, or 0 if there is none
};

inline banner read_banner(field_reader& in) {
  const auto& words = in.next();
  if (words.size() != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix")
    in.fail(
        "a Matrix Market file is uncompressed ASCII text with LF or CRLF line ends, and starts with a header "
        "line such as '%%MatrixMarket matrix coordinate real general'");
  if (words[2] != "coordinate") in.fail("only the coordinate format is read, not '" + words[2] + "'");
  if (words[3] != "real" && words[3] != "double" && words[3] != "integer" && words[3] != "pattern")
    in.fail("only real, integer and pattern matrices are read, not '" + words[3] + "'");
  if (words[4] != "general" && words[4] != "symmetric" && words[4] != "skew-symmetric")
    in.fail("only general, symmetric and skew-symmetric matrices are read, not '" + words[4] + "'");
  return {words[3] != "pattern", words[4] == "general" ? 0.0 : words[4] == "symmetric" ? 1.0 : -1.0};
}

inline coo read_matrix_market(const std::string& path) {
  field_reader in(path);
  const banner kind = read_banner(in);
  if (in.next_data().size() != 3) in.fail("expected the numbers of rows, columns and entries");
  coo matrix;
  matrix.rows = in.number<index>(0, "a number of rows below 2^32");
  matrix.columns = in.number<index>(1, "a number of columns below 2^32");
  const auto count = in.number<index>(2, "a number of entries below 2^32");
  if (kind.mirror != 0 && matrix.rows != matrix.columns) in.fail("a symmetric matrix must be square");

  struct entry {
    index row, column;
    double value;
  };
  std::vector<entry> entries;
  for (index read = 0; read < count; ++read) {
    const std::size_t fields = in.next_data().size();
    if (fields == 0)
      in.fail("the file ends after " + std::to_string(read) + " of its " + std::to_string(count) +
              " entries");
    if (fields != (kind.has_values ? 3 : 2))
      in.fail(std::to_string(fields) + " fields, where an entry is a row, a column" +
              (kind.has_values ? " and a value with a decimal point" : " and no value"));
    const entry e{in.number<index>(0, "a row") - 1, in.number<index>(1, "a column") - 1,
                  kind.has_values ? in.number<double>(2, "a value") : 1};
    if (e.row >= matrix.rows || e.column >= matrix.columns)
      in.fail("the entry is outside the matrix, whose rows and columns count from 1");
    entries.push_back(e);
    if (kind.mirror != 0 && e.row != e.column) entries.push_back({e.column, e.row, kind.mirror * e.value});
  }
  if (!in.next_data().empty())
    in.fail("there are more entries than the " + std::to_string(count) + " announced");

  std::stable_sort(entries.begin(), entries.end(),
                   [](const entry& a, const entry& b) { return a.row < b.row; });
  for (const entry& e : entries) {
    matrix.row.push_back(e.row);
    matrix.column.push_back(e.column);
    matrix.value.push_back(e.value);
  }
  return matrix;
}

/// The file that the first argument names, or without one a generated matrix.
inline coo matrix_from(std::span<char*> arguments) {
  return arguments.empty() ? power_law(50'000) : read_matrix_market(arguments[0]);
}

}  // namespace sparse
