#include "views/export/field_files.h"

#include <fmt/format.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataWriter.h>

#include <ostream>

namespace crease {
void writeCsv(const Field& field, int dimension, std::ostream& stream) {
  stream << std::string_view("x,y,z,").substr(0, 2 * dimension) << 'f'
         << std::string_view(",df/dx,df/dy,df/dz").substr(0, 6 * dimension) << '\n';
  fmt::memory_buffer row;
  const auto cell = [&](double number) {
    fmt::format_to(fmt::appender(row), "{},", std::isnan(number) ? std::abs(number) : number + 0.0);
  };
  for (int at = 0; at < field.size(); ++at) {
    row.clear();
    const Vec point = field.point(at);
    for (int axis = 0; axis < dimension; ++axis) cell(point[axis]);
    cell(field.values[at]);
    for (int axis = 0; axis < dimension; ++axis) cell(field.gradient[axis][at]);
    row[row.size() - 1] = '\n';
    stream.write(row.data(), static_cast<std::streamsize>(row.size()));
  }
}

void writeVti(const Field& field, int dimension, PendingFile& file) {
  vtkNew<vtkDoubleArray> values;
  values->SetName("f");
  values->SetNumberOfValues(field.size());
  std::ranges::copy(field.values, values->GetPointer(0));
  vtkNew<vtkDoubleArray> gradient;
  gradient->SetName("gradient");
  gradient->SetNumberOfComponents(maxDimension);
  gradient->SetNumberOfTuples(field.size());
  for (int at = 0; at < field.size(); ++at) {
    for (int axis = 0; axis < maxDimension; ++axis)
      gradient->SetTypedComponent(at, axis, axis < dimension ? field.gradient[axis][at] : 0);
  }

  Vec spacing = Vec::Ones();
  for (int axis = 0; axis < dimension; ++axis) spacing[axis] = field.box.size()[axis] / (field.counts[axis] - 1);
  vtkNew<vtkImageData> image;
  image->SetDimensions(field.counts.data());
  image->SetOrigin(field.box.lo.data());
  image->SetSpacing(spacing.data());
  image->GetPointData()->SetScalars(values);
  image->GetPointData()->SetVectors(gradient);

  vtkNew<vtkXMLImageDataWriter> writer;
  writer->SetInputData(image);
  writeVtk(*writer, file);
}

void writeVtk(vtkXMLWriter& writer, PendingFile& file) {
  writer.SetFileName(file.path().c_str());
  writer.SetCompressorTypeToNone();
  writer.EncodeAppendedDataOff();
  if (writer.Write() == 0 || writer.GetErrorCode() != 0)
    throw std::runtime_error("The VTK file could not be written. Is the disk full?");
  file.commit();
}

}  // namespace crease
