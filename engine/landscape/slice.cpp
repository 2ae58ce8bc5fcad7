#include "engine/landscape/slice.h"

#include <stdexcept>

namespace crease {
namespace {

class Slice final : public Objective {
 public:
  Slice(SlicePlane plane, std::shared_ptr<const Objective> whole)
      : plane_(std::move(plane)), whole_(std::move(whole)) {}

  [[nodiscard]] int dimension() const override { return 2; }
  [[nodiscard]] const std::vector<Seam>& seams() const override { return whole_->seams(); }
  [[nodiscard]] double cost() const override { return whole_->cost(); }

  void evaluate(const Vec& point, const Branches& branches, std::vector<double>& functions) const override {
    whole_->evaluate(plane_.inSpace(point), branches, functions);
  }

  void evaluate(const Vec& point, const Branches& branches, std::vector<Jet>& functions) const override {
    whole_->evaluate(plane_.inSpace(point), branches, functions);
    keepSlopesInPlane(functions);
  }

  void evaluate(const Site& site, const Branches& branches, std::vector<Rounded>& functions) const override {
    Site whole = Site::at(plane_.inSpace(site.point));
    for (const int own : {0, 1}) whole.radius[plane_.axis(own)] = site.radius[own];
    whole_->evaluate(whole, branches, functions);
  }

  void enclose(const Box& box, const Branches& branches, Enclosure& enclosure) const override {
    whole_->enclose(inSpace(box), branches, enclosure);
    keepSlopesInPlane(enclosure.functions);
  }

  [[nodiscard]] Mat hessian(const Vec& point, const Branches& branches) const override {
    const Mat whole = whole_->hessian(plane_.inSpace(point), branches);
    Mat part = Mat::Zero();
    for (const int own : {0, 1}) part.col(own) = plane_.inPlane(whole.col(plane_.axis(own)));
    return part;
  }

  void sample(Field& field) const override {
    Field whole{.box = inSpace(field.box), .withGradient = field.withGradient};
    for (const int own : {0, 1}) whole.counts[plane_.axis(own)] = field.counts[own];
    whole_->sample(whole);
    field.values = std::move(whole.values);
    for (const int own : {0, 1}) field.gradient[own] = std::move(whole.gradient[plane_.axis(own)]);
  }

  [[nodiscard]] std::unique_ptr<Germ> germAt(const Site& /*site*/) const override { refuse(); }
  [[nodiscard]] Subgradient subgradient(const Vec& /*point*/) const override { refuse(); }

 private:
  [[noreturn]] static void refuse() { throw std::logic_error("A slice is only for drawing."); }

  [[nodiscard]] Box inSpace(const Box& box) const { return {plane_.inSpace(box.lo), plane_.inSpace(box.hi)}; }

  template <class T>
  void keepSlopesInPlane(std::vector<Dual<T>>& functions) const {
    for (Dual<T>& function : functions)
      function.slope = {function.slope[plane_.axis(0)], function.slope[plane_.axis(1)], T(0.0)};
  }

  SlicePlane plane_;
  std::shared_ptr<const Objective> whole_;
};

}  // namespace

SlicePlane::SlicePlane(const Box& box)
    : axes_{box.size().x() > 0 ? 0 : 1, box.size().z() > 0 ? 2 : 1}, origin_(box.lo) {}

Vec SlicePlane::inSpace(const Vec& point) const {
  Vec result = origin_;
  for (const int own : {0, 1}) result[axes_[own]] = point[own];
  return result;
}

std::shared_ptr<const Objective> restrictTo(const SlicePlane& plane, std::shared_ptr<const Objective> whole) {
  return std::make_shared<Slice>(plane, std::move(whole));
}

}  // namespace crease
