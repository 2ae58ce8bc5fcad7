// Runs lane programs. Highway compiles this file once for each instruction set, and picks one at run time.
#include "engine/tape/lane_code.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/tape/lane_kernels.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL)
#include <hwy/foreach_target.h>
// It must come second.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crease::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 4>;
using Lanes = hn::Vec<Tag>;

/// Calls `use` with a function from a lane to the row's vector there. A constant's stays in a register.
template <class Use>
HWY_INLINE void withRow(const double* memory, Row row, const Use& use) {
  const double* first = memory + row.offset;
  if (row.mask == 0) {
    use([constant = hn::Load(Tag(), first)](size_t) { return constant; });
  } else {
    use([first](size_t lane) { return hn::Load(Tag(), first + lane); });
  }
}

template <class Operation>
HWY_INLINE void sweep(double* memory, const LaneStep& step, const Operation& operation) {
  const Tag tag;
  double* result = memory + step.result.offset;
  const double* test = memory + step.test.offset;
  withRow(memory, step.a, [&](const auto& a) {
    withRow(memory, step.b, [&](const auto& b) {
#pragma GCC unroll 8
      for (size_t lane = 0; lane < laneCount; lane += hn::Lanes(tag)) {
        hn::Store(operation(a(lane), b(lane), hn::Load(tag, test + lane)), tag, result + lane);
      }
    });
  });
}

void oneByOne(double* memory, const LaneStep& step) {
  for (unsigned lane = 0; lane < laneCount; ++lane) {
    memory[step.result.offset + lane] =
        compute(step.op, memory[step.a.offset + (lane & step.a.mask)], memory[step.b.offset + (lane & step.b.mask)], 0);
  }
}

#if HWY_TARGET == HWY_AVX2
// sleef.h declares these only when a whole file is compiled for AVX.
extern "C" __m256d Sleef_cinz_expd4_u10avx(__m256d), Sleef_cinz_logd4_u10avx(__m256d), Sleef_cinz_sind4_u10avx(__m256d),
    Sleef_cinz_cosd4_u10avx(__m256d), Sleef_cinz_tand4_u10avx(__m256d), Sleef_cinz_atand4_u10avx(__m256d),
    Sleef_cinz_sinhd4_u10avx(__m256d), Sleef_cinz_coshd4_u10avx(__m256d), Sleef_cinz_tanhd4_u10avx(__m256d),
    Sleef_cinz_log10d4_u10avx(__m256d), Sleef_cinz_log1pd4_u10avx(__m256d), Sleef_cinz_powd4_u10avx(__m256d, __m256d);

Lanes transcendental(Op op, Lanes a, Lanes b) {
  const Tag tag;
  const Lanes zero = hn::Zero(tag);
  const Lanes one = hn::Set(tag, 1);
  const Lanes nan = hn::Set(tag, undefined);
  switch (op) {
    case Op::Exp: return {Sleef_cinz_expd4_u10avx(a.raw)};
    case Op::Log: return hn::IfThenElse(a > zero, Lanes{Sleef_cinz_logd4_u10avx(a.raw)}, nan);
    case Op::Log10: return hn::IfThenElse(a > zero, Lanes{Sleef_cinz_log10d4_u10avx(a.raw)}, nan);
    case Op::Sin: return {Sleef_cinz_sind4_u10avx(a.raw)};
    case Op::Cos: return {Sleef_cinz_cosd4_u10avx(a.raw)};
    case Op::Tan: return {Sleef_cinz_tand4_u10avx(a.raw)};
    case Op::Atan: return {Sleef_cinz_atand4_u10avx(a.raw)};
    case Op::Sinh: return {Sleef_cinz_sinhd4_u10avx(a.raw)};
    case Op::Cosh: return {Sleef_cinz_coshd4_u10avx(a.raw)};
    case Op::Tanh: return {Sleef_cinz_tanhd4_u10avx(a.raw)};
    case Op::Sigmoid: return one / (one + transcendental(Op::Exp, hn::Neg(a), a));
    case Op::Softplus:
      return hn::Max(a, zero) + Lanes{Sleef_cinz_log1pd4_u10avx(transcendental(Op::Exp, hn::Neg(hn::Abs(a)), a).raw)};
    default: {
      const auto refused = hn::Or(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), hn::And(a == zero, b < zero));
      return hn::IfThenElse(refused, nan, Lanes{Sleef_cinz_powd4_u10avx(a.raw, b.raw)});
    }
  }
}
#endif

void runSteps(const std::vector<LaneStep>& steps, double* memory) {
  const Tag tag;
  const Lanes zero = hn::Zero(tag);
  const Lanes nan = hn::Set(tag, undefined);
  for (const LaneStep& step : steps) {
    const auto each = [&](const auto& operation) { sweep(memory, step, operation); };
    switch (step.op) {
      case Op::Add: each([](Lanes a, Lanes b, Lanes) { return a + b; }); break;
      case Op::Subtract: each([](Lanes a, Lanes b, Lanes) { return a - b; }); break;
      case Op::Multiply: each([](Lanes a, Lanes b, Lanes) { return a * b; }); break;
      case Op::Divide: each([=](Lanes a, Lanes b, Lanes) { return hn::IfThenElse(b == zero, nan, a / b); }); break;
      case Op::Negate: each([](Lanes a, Lanes, Lanes) { return hn::Neg(a); }); break;
      case Op::Square: each([](Lanes a, Lanes, Lanes) { return a * a; }); break;
      case Op::Sqrt: each([](Lanes a, Lanes, Lanes) { return hn::Sqrt(a); }); break;
      case Op::Abs: each([](Lanes a, Lanes, Lanes) { return hn::Abs(a); }); break;
      case Op::Max:
        each([=](Lanes a, Lanes b, Lanes test) {
          return hn::IfThenElse(test > zero, a, hn::IfThenElse(test <= zero, b, nan));
        });
        break;
      case Op::If:
        each([=, margin = hn::Set(tag, step.constant)](Lanes a, Lanes b, Lanes test) {
          return hn::IfThenElse(hn::Or(hn::Abs(test) > margin, a == b), hn::IfThenElse(test > zero, a, b), nan);
        });
        break;
      default:
#if HWY_TARGET == HWY_AVX2
        each([op = step.op](Lanes a, Lanes b, Lanes) { return transcendental(op, a, b); });
#else
        oneByOne(memory, step);
#endif
    }
  }
}

/// A field is written once and is larger than the caches, so it goes past them. Pairs need no more alignment than the
/// heap gives.
bool copyRow(const double* memory, Row row, double* to, size_t count) {
  const hn::CappedTag<double, 2> tag;
  auto anyNan = hn::FirstN(tag, 0);
  const size_t whole = count - count % hn::Lanes(tag);
#pragma GCC unroll 8
  for (size_t lane = 0; lane < whole; lane += hn::Lanes(tag)) {
    const auto values = hn::Load(tag, memory + row.offset + (lane & row.mask));
    anyNan = hn::Or(anyNan, hn::IsNaN(values));
    hn::Stream(values, tag, to + lane);
  }
  bool found = !hn::AllFalse(tag, anyNan);
  for (size_t lane = whole; lane < count; ++lane) {
    to[lane] = memory[row.offset + (lane & row.mask)];
    found = found || std::isnan(to[lane]);
  }
  return found;
}

}  // namespace crease::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crease {

HWY_EXPORT(runSteps);
HWY_EXPORT(copyRow);

void LaneProgram::run(LaneMemory& scratch) const {
  code_ ? code_->run(scratch.data()) : HWY_DYNAMIC_DISPATCH(runSteps)(steps_, scratch.data());
}

bool LaneProgram::copy(const LaneMemory& scratch, int output, double* to, int count) const {
  return HWY_DYNAMIC_DISPATCH(copyRow)(scratch.data(), outputs_[output], to, count);
}

}  // namespace crease
#endif
