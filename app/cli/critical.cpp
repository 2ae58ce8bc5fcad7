#include "app/cli/report.h"

namespace crease::cli {

void criticalCommand(const Options& /*options*/) {}

}  // namespace crease::cli
