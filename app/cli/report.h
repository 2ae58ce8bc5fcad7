#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "app/cli/options.h"
#include "engine/basics/budget.h"
#include "engine/basics/facts.h"
#include "engine/problem/problem.h"

namespace crease::cli {

using Json = nlohmann::ordered_json;

Json jsonOf(const Vec& point, int dimension);
Json jsonOf(const Facts& facts, int dimension);
void printFacts(const Facts& facts, int dimension, const std::string& indent = "");

/// Members whose values are too long to hold as Json, and print themselves.
using Bulk = std::vector<std::pair<std::string, std::function<void()>>>;

void printJson(const Json& object, const Bulk& bulk = {});

/// One line of a readable table.
void printRow(std::string_view label, std::string_view text);

/// Runs `work` as often as --repeat says, and returns the shortest time in seconds.
double timed(const Options& options, const std::function<void()>& work);

/// So many operations, or more for a long table, times --effort.
Budget searchBudget(const Options& options, const Problem& problem, double operations);

/// The file's extension in lower case. Throws InputError unless it is one of `known` and the file can be written.
std::string outputFormat(const std::string& file, const std::vector<std::string>& known);

// The commands, each in a file of its own.
void inspectCommand(const Options& options);
void criticalCommand(const Options& options);
void runCommand(const Options& options);
void basinsCommand(const Options& options);
void sampleCommand(const Options& options);
void renderCommand(const Options& options);
void checkCommand(const Options& options);
void listCommand(const Options& options);

}  // namespace crease::cli
