#pragma once

#include <QMessageBox>
#include <filesystem>

class QMenuBar;

// The window's modal questions. No text in them is ever read as HTML.
namespace crease {

QString qPath(const std::filesystem::path& path);

QMessageBox::StandardButton ask(QWidget* parent, const QString& text,
                                QMessageBox::StandardButtons buttons = QMessageBox::Ok);

/// These return an empty path if the user cancels.
std::filesystem::path chooseFileToOpen(QWidget* parent, const std::filesystem::path& near, const QString& filter);
std::filesystem::path chooseFileToWrite(QWidget* parent, const std::filesystem::path& near, const std::string& title,
                                        const std::string& extension);

void showHelp(QWidget* parent);
/// Lists the keys of the menus' commands.
void showShortcuts(QMenuBar& menus);

}  // namespace crease
