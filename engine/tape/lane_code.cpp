#include "engine/tape/lane_code.h"

#if defined(__x86_64__) && defined(__linux__)
#include <xbyak/xbyak_util.h>

#include <algorithm>
#include <bit>
#include <map>

namespace crease {
namespace {

using Xbyak::Ymm;

/// Beyond this the code outgrows the processor's caches.
constexpr size_t mostSteps = 1500;
/// The other five are spare.
constexpr int rowRegisters = 11;
constexpr int width = 4;

bool isArithmetic(const LaneStep& step) {
  return step.op <= Op::Divide || step.op == Op::Negate || step.op == Op::Square || step.op == Op::Sqrt ||
         isSwitch(step.op);
}

/// rdi is the memory, rsi the pool of the code's own constants, and rax the lane in bytes.
class Avx2Code final : public LaneCode, Xbyak::CodeGenerator {
 public:
  Avx2Code(const std::vector<LaneStep>& steps, const std::vector<Row>& results)
      : CodeGenerator(4096 + 128 * steps.size(), Xbyak::DontSetProtectRWE) {
    Xbyak::Label loop;
    xor_(eax, eax);
    vxorpd(zero_, zero_, zero_);
    align(32);
    L(loop);
    for (const LaneStep& step : steps) emit(step);
    for (const Row& row : results) {
      if (row.mask != 0 && registers_.contains(row.offset)) vmovapd(addressOf(row), Ymm(registers_.at(row.offset)));
    }
    add(eax, width * sizeof(double));
    cmp(eax, laneCount * sizeof(double));
    jne(loop, T_NEAR);
    vzeroupper();
    ret();
    setProtectModeRE();
  }

  void run(double* memory) const override { getCode<void (*)(double*, const double*)>()(memory, pool_.data()); }

 private:
  Xbyak::Address addressOf(Row row) {
    const size_t offset = row.offset * sizeof(double);
    return row.mask == 0 ? yword[rdi + offset] : yword[rdi + rax + offset];
  }

  Xbyak::Address constant(double value) {
    pool_.insert(pool_.end(), width, value);
    return yword[rsi + (pool_.size() - width) * sizeof(double)];
  }

  /// A row has a register from when it is first written. Otherwise it is loaded into `spare`.
  Ymm read(Row row, const Ymm& spare) {
    if (registers_.contains(row.offset)) return Ymm(registers_.at(row.offset));
    vmovapd(spare, addressOf(row));
    return spare;
  }

  void emit(const LaneStep& step) {
    const Ymm a = read(step.a, ymm12);
    const Ymm b = step.b.offset == step.a.offset ? a : read(step.b, ymm13);
    const Ymm test = step.op == Op::Max || step.op == Op::If ? read(step.test, ymm14) : a;
    if (std::ssize(registers_) < rowRegisters) registers_.try_emplace(step.result.offset, registers_.size());
    const bool kept = registers_.contains(step.result.offset);
    const Ymm result = kept ? Ymm(registers_.at(step.result.offset)) : ymm12;
    operate(step, result, a, b, test);
    if (!kept) vmovapd(addressOf(step.result), result);
  }

  /// A mask of ones is a NaN, so `or` makes a lane undefined.
  void operate(const LaneStep& step, const Ymm& result, const Ymm& a, const Ymm& b, const Ymm& test) {
    const Ymm& picked = ymm11;
    const Ymm& refused = ymm14;
    const double allButSign = std::bit_cast<double>(~0ULL >> 1);
    switch (step.op) {
      case Op::Add: return vaddpd(result, a, b);
      case Op::Subtract: return vsubpd(result, a, b);
      case Op::Multiply:
      case Op::Square: return vmulpd(result, a, b);
      case Op::Negate: return vxorpd(result, a, constant(-0.0));
      case Op::Sqrt: return vsqrtpd(result, a);
      case Op::Abs: return vandpd(result, a, constant(allButSign));
      case Op::Divide:
        vcmpeqpd(refused, b, zero_);
        vdivpd(picked, a, b);
        break;
      default:
        vcmpgt_oqpd(picked, test, zero_);
        vblendvpd(picked, b, a, picked);
        if (step.op == Op::Max) {
          vcmpunordpd(refused, test, test);
          break;
        }
        vandpd(refused, test, constant(allButSign));
        vcmpngtpd(refused, refused, constant(step.constant));
        vcmpneqpd(ymm13, a, b);
        vandpd(refused, refused, ymm13);
    }
    vorpd(result, picked, refused);
  }

  const Ymm zero_{15};
  std::map<int, int> registers_;  ///< By the row's offset.
  LaneMemory pool_;
};

}  // namespace

std::shared_ptr<const LaneCode> compileLanes(const std::vector<LaneStep>& steps, const std::vector<Row>& results) {
  static const bool able = Xbyak::util::Cpu().has(Xbyak::util::Cpu::tAVX2);
  if (!able || steps.size() > mostSteps || !std::ranges::all_of(steps, isArithmetic)) return nullptr;
  try {
    return std::make_shared<Avx2Code>(steps, results);
  } catch (const Xbyak::Error&) {
    return nullptr;
  }
}

}  // namespace crease
#else
std::shared_ptr<const crease::LaneCode> crease::compileLanes(const std::vector<LaneStep>&, const std::vector<Row>&) {
  return nullptr;
}
#endif
