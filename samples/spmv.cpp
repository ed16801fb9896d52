// spmv [FILE]   multiplies a vector by a Matrix Market file's matrix, or a generated one, in compressed rows.
#include <cmath>
#include <numeric>

#include "csr.hpp"
#include "matrix_market.hpp"

namespace {

void multiply(std::span<char*> arguments) {
  const sparse::coo a = sparse::matrix_from(arguments);
  std::vector<double> x(a.columns);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<double>(i % 7 + 1);

  weft::device_vector<sparse::index> offsets(std::size_t{a.rows} + 1);
  sparse::coo_to_csr(weft::device, a.row, offsets);
  std::vector<double> y(a.rows);
  sparse::spmv(weft::device, offsets, a.column, a.value, x, y);
  std::cout << a.rows << " rows, " << a.columns << " columns, " << a.row.size() << " entries\n"
            << "with x = 1, 2, ..., 7, 1, ..., the elements of A x add up to "
            << std::accumulate(y.begin(), y.end(), 0.0) << '\n';

  // A row's sum is grouped otherwise here, so it may differ by its rounding errors.
  bool agrees = true;
  for (std::size_t r = 0, k = 0; r < a.rows; ++r) {
    const std::size_t first = k;
    double sum = 0;
    double magnitude = 0;
    for (; k < a.row.size() && a.row[k] == r; ++k) {
      sum += a.value[k] * x[a.column[k]];
      magnitude += std::abs(a.value[k] * x[a.column[k]]);
    }
    const bool close = std::abs(y[r] - sum) <= magnitude * static_cast<double>(k - first) * 0x1p-51;
    agrees = agrees && (close || !std::isfinite(magnitude));
  }
  sample::require_agreement(agrees);
}

}  // namespace

int main(int argc, char** argv) { return sample::run("spmv", "[FILE]", {argv, argv + argc}, 1, multiply); }
