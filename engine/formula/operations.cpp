#include "engine/formula/operations.h"

#include <sleef.h>

#include <algorithm>

namespace crease {

// SLEEF's "cinz" functions give the same bits on every processor, one at a time and in lanes.
double apply(Op op, double a) {
  switch (op) {
    case Op::Exp: return Sleef_cinz_expd1_u10purec(a);
    case Op::Log: return a > 0 ? Sleef_cinz_logd1_u10purec(a) : undefined;
    case Op::Log10: return a > 0 ? Sleef_cinz_log10d1_u10purec(a) : undefined;
    case Op::Sin: return Sleef_cinz_sind1_u10purec(a);
    case Op::Cos: return Sleef_cinz_cosd1_u10purec(a);
    case Op::Tan: return Sleef_cinz_tand1_u10purec(a);
    case Op::Atan: return Sleef_cinz_atand1_u10purec(a);
    case Op::Sinh: return Sleef_cinz_sinhd1_u10purec(a);
    case Op::Cosh: return Sleef_cinz_coshd1_u10purec(a);
    case Op::Tanh: return Sleef_cinz_tanhd1_u10purec(a);
    case Op::Softplus: return std::max(a, 0.0) + Sleef_cinz_log1pd1_u10purec(apply(Op::Exp, -std::abs(a)));
    case Op::Sigmoid: return 1 / (1 + apply(Op::Exp, -a));
    default: return std::sqrt(a);
  }
}

double raise(double a, double b) {
  if (std::isnan(a) || std::isnan(b) || (a == 0 && b < 0)) return undefined;
  return Sleef_cinz_powd1_u10purec(a, b);
}

}  // namespace crease
