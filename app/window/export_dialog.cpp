#include "app/window/export_dialog.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPushButton>

#include "app/window/controls.h"
#include "app/window/dialogs.h"
#include "app/window/layer_list.h"
#include "app/window/paint_thread.h"
#include "views/export/formats.h"
#include "views/export/script.h"

namespace crease {
namespace {

using Kind = Format::Kind;

constexpr QSize previewSize(560, 315);

QDoubleSpinBox* numberBox(const QString& name, double least, double most, double value, int decimals) {
  auto* box = new QDoubleSpinBox;
  box->setObjectName(name);
  box->setLocale(QLocale::c());
  box->setDecimals(decimals);
  box->setRange(least, most);
  box->setValue(value);
  return box;
}

std::string idOf(const Format& format) { return format.extension + (format.series ? " series" : ""); }

class ExportDialog final : public QDialog {
 public:
  ExportDialog(QWidget* parent, const Scene& scene, const Results& results)
      : QDialog(parent), scene_(scene), results_(results) {
    setWindowTitle("Export");
    offerChoices();
    form_->setHorizontalSpacing(10);
    form_->addRow("For", presets());
    for (const auto& [label, field] : std::initializer_list<std::pair<const char*, QWidget*>>{{"Format", format_},
                                                                                              {"View", view_},
                                                                                              {"Theme", theme_},
                                                                                              {"Size", size_},
                                                                                              {"", transparent_},
                                                                                              {"Play", play_},
                                                                                              {"Sweep", sweep_},
                                                                                              {"Slider", slider_},
                                                                                              {"Turn by", orbit_},
                                                                                              {"Frames a second", fps_},
                                                                                              {"Seconds", duration_}})
      form_->addRow(label, field);
    transparent_->setObjectName("transparent");
    orbit_->setSuffix("°");
    duration_->setSpecialValueText("as it plays");
    preview_->setObjectName("preview");
    preview_->setFixedSize(previewSize);
    preview_->setAlignment(Qt::AlignCenter);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText("Export…");
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* grid = new QGridLayout(this);
    grid->setHorizontalSpacing(16);
    grid->addWidget(preview_, 0, 0, Qt::AlignTop);
    grid->addLayout(form_, 0, 1);
    grid->addWidget(buttons, 1, 0, 1, 2);
    preset(results.picture.length > 0 ? "mp4" : "png", "1920x1080", scene.theme);
  }

  [[nodiscard]] const Format& format() const { return formats()[format_->currentIndex()]; }

  [[nodiscard]] QStringList options() const {
    QStringList options;
    for (const Choice* choice : {view_, theme_, size_, play_, sweep_, slider_}) {
      const QString value = choice->currentData().toString();
      if (choice->isEnabled() && !value.isEmpty()) options << "--" + choice->objectName() + "=" + value;
    }
    for (const QDoubleSpinBox* box : {orbit_, fps_, duration_}) {
      if (box->isEnabled() && box->value() != 0)
        options << "--" + box->objectName() + "=" + QString::number(box->value());
    }
    if (format().series) options << "--series";
    if (transparent_->isEnabled() && transparent_->isChecked()) options << "--transparent";
    return options;
  }

 private:
  Choice* choice(const QString& name) {
    return new Choice(name, [this](const std::string&) { display(); });
  }

  void offerChoices() {
    for (const Format& offered : formats()) format_->offer(qText(offered.title), idOf(offered));
    for (const std::string& name : viewNames()) view_->offer(viewTitle(name), name);
    view_->display(scene_.view);
    for (const std::string& name : themeNames()) theme_->offer(viewTitle(name), name);
    for (const char* pixels : {"960x540", "1280x720", "1920x1080", "3840x2160", "1024x768", "1600x1200", "1080x1080"})
      size_->offer(QString(pixels).replace("x", " × "), pixels);
    play_->offer("The steps", "steps");
    play_->offer("The phases of each step", "phases");
    play_->offer("Nothing", "none");
    std::vector<std::string> sliders = scalesInUse(scene_);
    sliders.insert(sliders.begin(), results_.parameters.begin(), results_.parameters.end());
    for (Choice* list : {sweep_, slider_}) {
      list->offer("None", "");
      for (const std::string& name : sliders) list->offer(qText(name), name);
      if (const std::vector<double>& tilt = scene_.problem.tilt; !tilt.empty())
        list->offer("tilt, from none",
                    "tilt=" + coordinatesText(std::vector<double>(tilt.size())) + ":" + coordinatesText(tilt));
    }
  }

  QLayout* presets() {
    QBoxLayout* line = tightLayout(QBoxLayout::LeftToRight);
    const auto add = [&](const QString& name, const std::string& format, const char* size, const std::string& theme) {
      auto* button = new QPushButton(name);
      button->setObjectName("preset " + name);
      button->setAutoDefault(false);
      connect(button, &QPushButton::clicked, this, [=, this] { preset(format, size, theme); });
      line->addWidget(button);
    };
    add("Slide", results_.picture.length > 0 ? "mp4" : "png", "1920x1080", scene_.theme);
    add("Paper", "pdf", "1024x768", "light");
    add("Web", "html", "1280x720", scene_.theme);
    return line;
  }

  void preset(const std::string& format, const std::string& size, const std::string& theme) {
    format_->display(format);
    size_->display(size);
    theme_->display(theme);
    display();
  }

  void display() {
    const Kind kind = format().kind;
    const bool page = format().extension == "html";
    for (QWidget* field : {view_, theme_, size_}) field->setEnabled(kind != Kind::Data);
    for (QWidget* field : {orbit_, fps_, duration_}) field->setEnabled(kind == Kind::Animation);
    play_->setEnabled((kind == Kind::Animation || kind == Kind::Steps) && results_.picture.length > 0);
    sweep_->setEnabled((kind == Kind::Animation || kind == Kind::Steps) && !page && sweep_->count() > 1);
    slider_->setEnabled(page && slider_->count() > 1);
    transparent_->setEnabled(kind != Kind::Data && format().encoding.empty() && !page);

    scene_.view = view_->currentData().toString().toStdString();
    scene_.theme = theme_->currentData().toString().toStdString();
    const QStringList sides = size_->currentData().toString().split('x');
    const QSize shape = QSize(sides[0].toInt(), sides[1].toInt()).scaled(2 * previewSize, Qt::KeepAspectRatio);
    const auto paint = [scene = scene_, results = results_, shape, ratio = devicePixelRatio()](PageBoard&) {
      QImage image =
          pictureOf(scene, results, shape).scaled(shape * ratio / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
      image.setDevicePixelRatio(ratio);
      return image;
    };
    painter_.start({paint, [this](const QImage& image) { preview_->setPixmap(QPixmap::fromImage(image)); }});
  }

  Scene scene_;
  Results results_;
  QFormLayout* form_ = new QFormLayout;
  QLabel* preview_ = new QLabel;
  Choice* format_ = choice("format");
  Choice* view_ = choice("view");
  Choice* theme_ = choice("theme");
  Choice* size_ = choice("size");
  Choice* play_ = choice("play");
  Choice* sweep_ = choice("sweep");
  Choice* slider_ = choice("slider");
  QCheckBox* transparent_ = new QCheckBox("Transparent");
  QDoubleSpinBox* orbit_ = numberBox("orbit", -720, 720, 0, 0);
  QDoubleSpinBox* fps_ = numberBox("fps", 1, 120, 30, 0);
  QDoubleSpinBox* duration_ = numberBox("duration", 0, 3000, 0, 1);
  PaintThread painter_;
};

}  // namespace

QImage pictureOf(const Scene& scene, const Results& results, QSize size) {
  QImage image(size, QImage::Format_RGB32);
  QPainter painter(&image);
  PageBoard().paint(painter, QRectF({}, size), results, Viewing::of(scene, results.picture), false);
  painter.end();
  return image;
}

std::optional<ExportRequest> askExport(QWidget* parent, const Scene& scene, const Results& results,
                                       const std::filesystem::path& near) {
  ExportDialog dialog(parent, scene, results);
  if (dialog.exec() != QDialog::Accepted) return {};
  ExportRequest request{chooseFileToWrite(parent, near, dialog.format().title, dialog.format().extension),
                        dialog.options()};
  return request.file.empty() ? std::nullopt : std::optional(request);
}

}  // namespace crease
