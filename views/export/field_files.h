#pragma once

#include <iosfwd>

#include "engine/basics/pending_file.h"
#include "engine/problem/field.h"

class vtkXMLWriter;

namespace crease {

/// A row for each point. Where f or its gradient is undefined, the cell says nan.
void writeCsv(const Field& field, int dimension, std::ostream& stream);

/// VTK image data with the arrays `f` and `gradient`.
void writeVti(const Field& field, int dimension, PendingFile& file);

/// Lets the writer fill the file, and commits it.
void writeVtk(vtkXMLWriter& writer, PendingFile& file);

}  // namespace crease
