#pragma once

#include <optional>
#include <string>
#include <vector>

namespace crease::cli {

/// The command line, as it was typed.
struct Options {
  std::string command;  ///< Empty opens the window.
  std::string subject;  ///< A scene file or a gallery name; for `list`, what to list.
  std::optional<std::string> formula;
  std::optional<std::string> minus;
  std::optional<std::string> plus;
  std::vector<std::string> constraints;
  std::optional<std::string> maxOver;
  std::optional<std::string> tilt;
  std::optional<std::string> data;
  std::vector<std::string> columns;
  std::optional<std::string> rows;
  std::optional<std::string> beside;
  std::vector<std::string> parameters;
  std::optional<std::string> at;
  std::optional<std::string> box;
  std::vector<std::string> layers;
  std::optional<std::string> delta;
  std::optional<std::string> lambda;
  std::optional<std::string> epsilon;
  std::vector<std::string> options;
  bool all = false;

  std::optional<std::string> method;
  std::optional<std::string> from;
  std::optional<std::string> steps;
  std::optional<std::string> time;
  std::vector<std::string> settings;
  std::optional<std::string> rule;
  std::optional<std::string> seed;

  std::string grid = "101";
  std::optional<std::string> view;
  std::optional<std::string> theme;
  std::optional<std::string> align;
  std::optional<std::string> slice;
  std::optional<std::string> position;
  std::optional<std::string> size;
  std::optional<std::string> fps;
  std::optional<std::string> duration;
  std::optional<std::string> play;
  std::optional<std::string> range;
  std::optional<std::string> sweep;
  std::optional<std::string> orbit;
  std::optional<std::string> slider;
  std::optional<std::string> page;
  bool series = false;
  bool transparent = false;
  bool reveal = false;
  std::string output;
  std::string fallbackFilm;

  std::string effort = "1";
  std::string repeat = "1";
  bool json = false;
  bool progress = false;
};

const std::vector<std::string>& commandNames();

/// Nothing if the help or the version was asked for, and has been printed. Throws InputError.
std::optional<Options> parseOptions(int argc, char** argv);

}  // namespace crease::cli
